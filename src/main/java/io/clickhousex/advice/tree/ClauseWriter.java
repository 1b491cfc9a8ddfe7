package io.clickhousex.advice.tree;

import static java.util.stream.Collectors.joining;

import io.clickhousex.advice.model.Constant;
import io.clickhousex.advice.model.Expression;
import io.clickhousex.advice.model.Select;
import io.clickhousex.advice.model.SortKey;
import io.clickhousex.advice.model.SqlFragment;
import io.clickhousex.advice.model.WindowSpec;
import java.util.List;
import java.util.stream.Stream;

/** The clauses of a select, each as SQL with a space before it, or empty if the select has none. */
record ClauseWriter(SqlWriter writer) {
    String grouping(Select.Grouping grouping) {
        if (grouping.kind().equals("GROUPING SETS")) {
            return grouping.sets().stream()
                    .map(set -> "(" + writer.list(set) + ")")
                    .collect(joining(", ", " GROUP BY GROUPING SETS (", ")"));
        }
        // A bare number would be taken for a position.
        List<Expression> keys = grouping.keys().stream()
                .map(key -> key instanceof Constant ? SqlFragment.sql("identity(%s)", key) : key)
                .toList();
        return clause(" GROUP BY ", keys, ", ") + (grouping.kind().isEmpty() ? "" : " WITH " + grouping.kind());
    }

    String window(WindowSpec window) {
        return " OVER (" + clause("PARTITION BY ", window.partition(), ", ") + order(window.order()) + " "
                + window.frame() + ")";
    }

    String order(List<SortKey> keys) {
        return clause(
                " ORDER BY ",
                keys.stream()
                        .filter(key -> !(key.value() instanceof Constant))
                        .map(key -> writer.of(key.value())
                                + (key.descending() ? " DESC" : "")
                                + (key.nullsFirst() ? " NULLS FIRST" : "")),
                ", ");
    }

    String limit(Select.Limit limit) {
        return limit.count().map(count -> " LIMIT " + writer.of(count)).orElse("")
                + limit.offset().map(offset -> " OFFSET " + writer.of(offset)).orElse("")
                + clause(" BY ", limit.by(), ", ");
    }

    String clause(String keyword, List<Expression> items, String separator) {
        return clause(keyword, items.stream().map(writer::of), separator);
    }

    private static String clause(String keyword, Stream<String> items, String separator) {
        String joined = items.collect(joining(separator));
        return joined.isEmpty() ? "" : keyword + joined;
    }
}
