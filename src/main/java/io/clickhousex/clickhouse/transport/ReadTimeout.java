package io.clickhousex.clickhouse.transport;

import io.clickhousex.core.UserException;

/** A read that ran out of time on a server that still answers. */
public final class ReadTimeout extends UserException {
    private final UserException fault;

    ReadTimeout(UserException fault) {
        super(fault.before("Narrow the query, or aggregate."));
        this.fault = fault;
    }

    /** The message without its mend. */
    public UserException fault() {
        return fault;
    }
}
