package io.clickhousex.mcp;

/** A message that is answered with a JSON-RPC error before any server sees it. */
public final class ProtocolRejection extends Exception {
    private final int code;
    private final String reason;

    ProtocolRejection(int code, String reason) {
        super(reason, null, false, false);
        this.code = code;
        this.reason = reason;
    }

    public int code() {
        return code;
    }

    public String reason() {
        return reason;
    }
}
