package io.clickhousex.mcp.stdio;

import java.util.Optional;
import java.util.function.Function;
import reactor.core.publisher.Mono;

/** One of the SDK's two servers, which takes requests as objects. */
interface ProtocolGeneration {
    /** Empty for a request that the SDK cannot read. The work ends once it has given its answer. */
    Optional<Function<InFlightRequests.Request, Mono<Void>>> read(String request);
}
