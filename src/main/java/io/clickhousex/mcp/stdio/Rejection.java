package io.clickhousex.mcp.stdio;

import java.io.InputStream;

/** A line that is answered with a JSON-RPC error before any server sees it. */
final class Rejection extends Exception {
    private final int code;
    private final String reason;

    Rejection(int code, String reason) {
        super(reason, null, false, false);
        this.code = code;
        this.reason = reason;
    }

    /** Under the id of the request in that line where one can be found, or the host would wait for ever. */
    byte[] reply(InputStream line) {
        return Outbox.error(Envelope.salvageRequestId(line), code, reason);
    }
}
