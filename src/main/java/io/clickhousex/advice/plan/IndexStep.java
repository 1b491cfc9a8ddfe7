package io.clickhousex.advice.plan;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/**
 * One index's turn at narrowing a read.
 *
 * @param keys only those parts of its key that the filter used
 * @param before granules left by the indexes before it
 */
record IndexStep(Kind kind, String name, List<String> keys, long parts, long before, long after) {
    enum Kind {
        PARTITION,
        SORTING_KEY,
        SKIP,
        OTHER
    }

    static IndexStep of(JsonNode index) {
        String type = index.path("Type").asText();
        Kind kind = switch (type) {
            case "MinMax", "Min-Max", "Partition" -> Kind.PARTITION;
            case "PrimaryKey" -> Kind.SORTING_KEY;
            case "Skip" -> Kind.SKIP;
            default -> Kind.OTHER;
        };
        return new IndexStep(
                kind,
                index.path("Name").asText(),
                index.path("Keys").valueStream().map(JsonNode::asText).toList(),
                index.path("Initial Parts").asLong(),
                index.path("Initial Granules").asLong(),
                index.path("Selected Granules").asLong());
    }

    boolean dropsAny() {
        return after < before;
    }

    /** Any key trims a granule or two from the ends of a part, which is not help. */
    boolean helps() {
        return after <= before * 0.8;
    }
}
