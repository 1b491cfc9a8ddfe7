package io.clickhousex.tools.chart;

import io.clickhousex.core.UserException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.EnumUtils;

/** The drawings that the view knows. */
enum ChartKind {
    LINE,
    AREA,
    BAR,
    SCATTER,
    HEATMAP;

    static List<String> keys() {
        return Stream.of(values()).map(ChartKind::key).toList();
    }

    /** Also as people write it, such as {@code Heat map}. */
    static ChartKind named(String name) {
        return Optional.ofNullable(EnumUtils.getEnumIgnoreCase(ChartKind.class, name.replaceAll("[\\s_-]", "")))
                .orElseThrow(() -> new UserException("'kind' must be one of: " + String.join(", ", keys()) + "."));
    }

    String key() {
        return name().toLowerCase(Locale.ROOT);
    }
}
