package io.clickhousex.advice.change.rows;

import io.clickhousex.advice.change.ChangeFinding;
import io.clickhousex.advice.change.ChangeHazard;
import io.clickhousex.advice.change.ChangeProbe;
import io.clickhousex.advice.change.TargetRows;
import io.clickhousex.sql.change.Change;
import java.util.List;
import java.util.stream.Stream;

/** The rows that {@code OPTIMIZE … DEDUPLICATE} takes for duplicates. */
public final class DuplicateHazard implements ChangeHazard<Change.Deduplication> {

    @Override
    public Class<Change.Deduplication> kind() {
        return Change.Deduplication.class;
    }

    @Override
    public String subject(Change.Deduplication change) {
        return "the rows that DEDUPLICATE removes";
    }

    @Override
    public Stream<ChangeFinding> inspect(Change.Deduplication change, ChangeProbe probe) {
        TargetRows rows = probe.rows(change.target());
        if (!rows.hasParts() || rows.total() == 0) {
            return Stream.empty();
        }
        // Other engines first merge the rows of one key, as they would anyway.
        String modifier = rows.table().engine().matches("(Replicated|Shared)?MergeTree") ? "" : "FINAL";
        long duplicates = rows.select(
                        "count() - uniqExact(%s_partition_id, tuple(%s))"
                                .formatted(
                                        rows.spansShards() ? "_shard_num, " : "",
                                        change.columns().isEmpty() ? "*" : change.columns()),
                        modifier,
                        change.filter())
                .number(0);
        return duplicates == 0
                ? Stream.empty()
                : Stream.of(ChangeFinding.harm(
                        "DEDUPLICATE removes " + (change.isFinal() ? "" : "up to ") + rows.share(duplicates)
                                + ". It rewrites " + rows.size(rows.matching(change.filter()), List.of()) + "."));
    }
}
