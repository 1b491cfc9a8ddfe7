package io.clickhousex.results.snapshot;

import io.clickhousex.core.MissingResource;

/** The id is malformed, or its snapshot is missing, has expired or is another caller's. */
public final class UnknownSnapshot extends MissingResource {
    public UnknownSnapshot() {
        super("No such snapshot. They last " + SnapshotFolder.LIFETIME.toDays()
                + " days at most; run the query again with snapshot=true.");
    }
}
