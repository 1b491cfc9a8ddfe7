package io.clickhousex.mcp.stdio;

import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** One of the SDK's two servers, which takes requests as objects. */
interface ProtocolGeneration {
    /** The work ends once it has given its answer. */
    Mono<Void> answer(String method, @Nullable Object params, InFlightRequests.Request pending);
}
