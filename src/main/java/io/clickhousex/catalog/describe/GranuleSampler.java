package io.clickhousex.catalog.describe;

import io.clickhousex.catalog.ActivePart;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Selects granules from all over a MergeTree table. A granule is the least that the engine can read. */
final class GranuleSampler {
    private GranuleSampler() {}

    /**
     * One granule from each of {@code places} equal stretches of the table, at a seeded random spot so that a pattern in
     * the data cannot fall in step. Each part has a select of its own: under one OR, every part reads every offset.
     *
     * @param select the text up to the WHERE
     * @param parameters takes the names of the parts
     */
    static String over(List<ActivePart> parts, int places, String select, Map<String, Object> parameters) {
        long total = parts.stream().mapToLong(ActivePart::granules).sum();
        Random random = new Random(1);
        List<Long> picks = new ArrayList<>();
        for (long place = 0; place < places; place++) {
            picks.add(random.nextLong(total * place / places, total * (place + 1) / places));
        }
        List<String> selects = new ArrayList<>();
        long passed = 0;
        for (ActivePart part : parts) {
            long first = passed;
            passed += part.granules();
            List<String> ranges = picks.stream()
                    .map(pick -> pick - first)
                    .filter(granule -> granule >= 0 && granule < part.granules())
                    .map(granule -> range(part, granule))
                    .toList();
            if (!ranges.isEmpty()) {
                String parameter = "part" + selects.size();
                parameters.put(parameter, part.name());
                selects.add(
                        select + " WHERE _part = {" + parameter + ":String} AND (" + String.join(" OR ", ranges) + ")");
            }
        }
        return String.join(" UNION ALL ", selects);
    }

    private static String range(ActivePart part, long granule) {
        return "_part_offset BETWEEN " + part.start(granule) + " AND " + (part.start(granule + 1) - 1);
    }
}
