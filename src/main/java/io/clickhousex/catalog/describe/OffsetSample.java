package io.clickhousex.catalog.describe;

import static java.util.stream.Collectors.joining;

import io.clickhousex.catalog.TableInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Samples by the rows' places in a whole table. It names no parts, so it holds on any shard and any replica. */
final class OffsetSample {
    private static final long USUAL_GRANULE_ROWS = 8_192;
    private static final int MAX_PLACES = 64;
    private static final Pattern GRANULARITY = Pattern.compile("\\bindex_granularity = (\\d{1,9})");

    private OffsetSample() {}

    /**
     * Short runs of rows at seeded random spots. Each shard has at least one, and a share of the rows by its size.
     *
     * @param rowsByShard for a table that is not Distributed, all its rows under the number 0
     */
    static SampleSource spread(SampleSource all, Map<Long, Long> rowsByShard, Optional<TableInfo> stored, long budget) {
        long granule = stored.map(table -> GRANULARITY.matcher(table.row().text("engine_full")))
                .filter(Matcher::find)
                .map(found -> Long.parseLong(found.group(1)))
                .orElse(USUAL_GRANULE_ROWS);
        // A run can lie across two granules.
        long affordable = budget / (2 * granule);
        if (affordable < rowsByShard.size()) {
            throw SampleSource.overBudget(budget);
        }
        long spare = Math.max(0, Math.min(MAX_PLACES, affordable) - rowsByShard.size());
        long total = total(rowsByShard);
        double fraction = (double) Math.max(1, spare) * granule / 2 / total;
        Random random = new Random(1);
        List<String> shards = new ArrayList<>();
        long allPlaces = 0;
        for (Map.Entry<Long, Long> shard : rowsByShard.entrySet()) {
            long rows = shard.getValue();
            long places = 1 + spare * rows / total;
            long run = Math.max(1, Math.round(fraction * rows / places));
            List<String> runs = new ArrayList<>();
            for (long place = 0; place < places; place++) {
                long start = rows * place / places + random.nextLong(Math.max(1, rows / places - run));
                runs.add("_part_starting_offset + _part_offset BETWEEN " + start + " AND " + (start + run - 1));
            }
            shards.add((shard.getKey() == 0 ? "" : "_shard_num = " + shard.getKey() + " AND ") + "("
                    + String.join(" OR ", runs) + ")");
            allPlaces += places;
        }
        return all.followedBy(" WHERE " + String.join(" OR ", shards), SampleSource.places(allPlaces));
    }

    /** For a server that knows no such places, and for other engines than MergeTree. */
    static SampleSource firstOfEachShard(SampleSource all, Map<Long, Long> rowsByShard, long budget) {
        long total = total(rowsByShard);
        String selects = rowsByShard.entrySet().stream()
                .map(shard -> "(" + all.sql() + " WHERE _shard_num = " + shard.getKey() + " LIMIT "
                        + Math.max(1, budget * shard.getValue() / total) + ")")
                .collect(joining(" UNION ALL "));
        return new SampleSource(selects, all.parameters(), "the first of each shard only, so biased", 0);
    }

    static long total(Map<Long, Long> rowsByShard) {
        return rowsByShard.values().stream().mapToLong(Long::longValue).sum();
    }
}
