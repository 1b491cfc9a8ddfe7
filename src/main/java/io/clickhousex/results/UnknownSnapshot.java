package io.clickhousex.results;

import io.clickhousex.core.Failure;

/** The id is malformed, or its snapshot is missing, has expired or is another caller's. */
public final class UnknownSnapshot extends Failure {
    public UnknownSnapshot() {
        super("No such snapshot. They last " + SnapshotFolder.LIFETIME.toDays()
                + " days at most; run the query again with snapshot=true.");
    }
}
