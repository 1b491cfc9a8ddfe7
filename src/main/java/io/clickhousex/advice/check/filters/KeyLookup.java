package io.clickhousex.advice.check.filters;

import static io.clickhousex.advice.model.SqlFragment.sql;

import io.clickhousex.advice.model.ColumnRef;
import io.clickhousex.advice.model.Constant;
import io.clickhousex.advice.model.Expression;
import io.clickhousex.advice.model.FunctionCall;
import io.clickhousex.advice.model.Relation;
import io.clickhousex.advice.tree.QueryTree;
import io.clickhousex.advice.tree.SqlWriter;
import io.clickhousex.sql.lex.DataType;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;

/**
 * A read of one key of a Map, or of one path of a JSON text or column.
 *
 * @param isPresent the condition that a row has it
 * @param key its last part, as typed
 */
record KeyLookup(Expression read, Expression container, Expression isPresent, String key) {
    /** Three levels of the first documents. */
    private static final String JSON_PATHS = """
        FROM (SELECT assumeNotNull(%s) AS document %s LIMIT 5000)
        ARRAY JOIN JSONExtractKeysAndValuesRaw(document) AS a
        LEFT ARRAY JOIN JSONExtractKeysAndValuesRaw(a.2) AS b
        LEFT ARRAY JOIN JSONExtractKeysAndValuesRaw(b.2) AS c""";

    static Optional<KeyLookup> of(QueryTree tree, Expression read) {
        if (read instanceof ColumnRef column) {
            return ofJsonColumn(tree, column);
        }
        if (!(read instanceof FunctionCall call)
                || call.arguments().size() < 2
                || call.argument(0).spansRows()
                || call.argument(0) instanceof Constant
                || !call.arguments().stream().skip(1).allMatch(Constant.class::isInstance)) {
            return Optional.empty();
        }
        List<Expression> path = call.arguments()
                .subList(0, call.arguments().size() - (call.calls("JSONExtract(KeysAndValues)?") ? 1 : 0));
        String test = call.calls("arrayElement|mapContains(Key)?")
                        && call.argument(0).type().is("Map")
                ? "mapContains"
                : call.calls("JSON(Extract(?!.*CaseInsensitive).*|Has|Length)")
                        ? "JSONHas"
                        : call.calls("JSON_(VALUE|QUERY|EXISTS)")
                                ? "JSON_EXISTS"
                                : call.calls("(simpleJSON|visitParam).*") ? "simpleJSONHas" : "";
        return test.isEmpty() || path.size() < 2
                ? Optional.empty()
                : Optional.of(new KeyLookup(
                        call,
                        call.argument(0),
                        call.named(test).withArguments(path),
                        ((Constant) path.get(path.size() - 1)).text().replaceFirst("^\\$\\.", "")));
    }

    private static Optional<KeyLookup> ofJsonColumn(QueryTree tree, ColumnRef path) {
        String root = StringUtils.substringBefore(path.name(), '.');
        return tree.sourceOf(path).flatMap(tree::tableOf).stream()
                .flatMap(table -> table.columns().stream())
                .filter(column -> column.name().equals(root)
                        && !root.equals(path.name())
                        && !path.name().contains("^"))
                .map(column -> DataType.of(column.type()))
                .filter(type -> type.is("JSON"))
                .findFirst()
                .map(type -> new KeyLookup(
                        path,
                        new ColumnRef(root, type, path.source()),
                        sql("isNotNull(%s)", path),
                        StringUtils.substringBefore(path.name().substring(root.length() + 1), ".:")));
    }

    boolean isInJsonText() {
        return !container.type().is("Map", "JSON");
    }

    /** The probe for the real keys that are most like this one. A path has dots between its parts. */
    String nearestKeys(SqlWriter sql, Relation source) {
        String rows = sql.rowsOf(source, List.of());
        return isInJsonText()
                ? NearestValues.select(
                        "arrayStringConcat(arrayFilter(part -> part != '', [a.1, b.1, c.1]), '.')",
                        JSON_PATHS.formatted(sql.of(container), rows),
                        List.of(key))
                : NearestValues.select(
                        sql.of(sql(
                                container.type().is("Map") ? "arrayJoin(mapKeys(%s))" : "arrayJoin(JSONAllPaths(%s))",
                                container)),
                        rows,
                        List.of(key));
    }
}
