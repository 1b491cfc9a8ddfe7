package io.clickhousex.plugin;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One request that has passed authentication. The server implements this, and may add methods. */
public interface Request {
    /** The MCP method, such as {@code tools/call}, or {@code exports/read} for a download. */
    String method();

    /** The tool's name, the resource's URI or the export's path. Empty for other methods. */
    String name();

    /** A copy of a tool's arguments, as the host sent them and not yet checked. A value may be null. */
    Map<String, ?> arguments();

    /** False on stdio, where there is no subject, account or header. */
    boolean isRemote();

    /** The subject of the verified OAuth token. */
    Optional<String> subject();

    /** The caller's own ClickHouse user, if ClickHouse has accepted its key. */
    Optional<String> account();

    /** By lower-case name, without the one that carries the token. A caller can send any header. */
    Map<String, List<String>> headers();

    /** Changes the connection, for this request alone. */
    Connection connection();

    /**
     * Runs the later interceptors and then the request, and waits for them. A fault of theirs is in the outcome.
     *
     * @throws IllegalStateException on a second call, or on a thread other than the interceptor's
     */
    Outcome proceed();
}
