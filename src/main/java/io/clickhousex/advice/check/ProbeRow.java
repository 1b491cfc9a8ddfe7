package io.clickhousex.advice.check;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.core.Json;
import java.util.List;
import java.util.Objects;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/** The one row of a probe. NULL, and a row that is absent, read as the empty string and as 0. */
public record ProbeRow(List<@Nullable String> cells) {
    static ProbeRow firstOf(ResultSample sample) {
        return new ProbeRow(sample.rows().isEmpty() ? List.of() : sample.rows().get(0));
    }

    public boolean exists() {
        return !cells.isEmpty();
    }

    public String text(int column) {
        return exists() ? Objects.requireNonNullElse(cells.get(column), "") : "";
    }

    public long number(int column) {
        return NumberUtils.toLong(text(column));
    }

    /** Of a cell that the probe wrote with {@code toJSONString}. */
    public List<String> texts(int column) {
        return exists()
                ? Json.tree(text(column)).valueStream().map(JsonNode::asText).toList()
                : List.of();
    }
}
