package io.clickhousex.clickhouse.transport;

import io.clickhousex.core.UserException;

/** A write that may or may not have run. */
public final class UnknownOutcome extends UserException {
    private final UserException fault;
    private final String queryId;

    UnknownOutcome(UserException fault, String queryId, String trace) {
        super(fault.before("The outcome is unknown: " + trace + " before you send it again."));
        this.fault = fault;
        this.queryId = queryId;
    }

    public String queryId() {
        return queryId;
    }

    /** The same, with other advice on where to look. */
    public UnknownOutcome tracedBy(String trace) {
        return new UnknownOutcome(fault, queryId, trace);
    }
}
