package io.clickhousex.tools;

import io.clickhousex.results.Snapshots;
import io.clickhousex.results.UnknownSnapshot;

/** Snapshots by URI. */
final class SnapshotResource {
    private SnapshotResource() {}

    static String uri(String id) {
        return "chx://snapshots/" + id;
    }

    static Resource of(Snapshots snapshots) {
        return new Resource(
                uri("{id}"), "snapshot", "[ClickHouse] The rows of a snapshot=true query", "text/csv", (id, call) -> {
                    try {
                        return snapshots.read(id);
                    } catch (UnknownSnapshot unknown) {
                        throw new MissingResource(unknown.getMessage());
                    }
                });
    }
}
