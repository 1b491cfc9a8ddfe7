package io.clickhousex.advice.errors;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.advice.NoteText;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.core.Json;
import io.clickhousex.sql.Guard;
import io.clickhousex.sql.lex.TableName;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Finds what a wrong name may have meant. The server ranks, so a reply is one short row whatever the catalogue. */
public record NearestNames(GatewayCall visit) {
    private static final int MAX_TABLES = 20;
    private static final int BY_COLUMN = 7;
    private static final int MAX_LIST_CHARS = 500;

    /**
     * Of a row's name and comment. Lower is nearer: the same letters, a slip, a part of the name, a word of the comment.
     * 9 is no match. It is text to paste, because the old analyzer has no named lambdas.
     */
    private static final String NEARNESS =
            """
            multiIf(
                %1$s = %2$s, 0,
                damerauLevenshteinDistance(%1$s, %2$s) <= least(2, intDiv(length({typed:String}), 4)), 1,
                length({typed:String}) > 2 AND position(%1$s, %2$s) > 0, 2,
                length({typed:String}) > 2 AND position(lowerUTF8(comment), replaceAll({typed:String}, '_', ' ')) > 0, 3,
                arrayExists(word -> position(lowerUTF8(name), word) > 0, {words:Array(String)}), 4,
                arrayExists(word -> position(lowerUTF8(comment), word) > 0, {words:Array(String)}), 5,
                9)""".formatted("replaceAll(lowerUTF8(name), '_', '')", "replaceAll(lowerUTF8({typed:String}), '_', '')");

    private static final String COLUMNS = """
            SELECT toJSONString(groupArray([toString(rank), name, table, comment])) FROM (
                SELECT %1$s AS rank, name, table, leftUTF8(comment, 200) AS comment
                FROM system.columns
                WHERE has({names:Array(String)}, table)
                  AND arrayExists((d, n) -> n = table AND if(d = '', currentDatabase(), d) = database,
                                  {databases:Array(String)}, {names:Array(String)})
                ORDER BY rank, table, position LIMIT 40)""".formatted(NEARNESS);

    /** Ranks are doubled, so that a match in a column comes between the table's own phrases and its single words. */
    private static final String TABLES = """
            SELECT toJSONString(groupArray([database, found, why, toString(best)])) FROM (
                SELECT database, found, min(rank) AS best, argMin(reason, rank) AS why FROM (
                    SELECT database, name AS found, 2 * %1$s AS rank,
                           leftUTF8(comment, 200) AS reason
                    FROM system.tables WHERE rank < 18 AND NOT startsWith(name, '.inner')
                    UNION ALL
                    SELECT database, table, 7,
                           concat('column ', name, if(comment = '', '', ': '), leftUTF8(comment, 200))
                    FROM system.columns
                    WHERE %1$s < 4 AND lower(database) NOT IN ('system', 'information_schema'))
                WHERE lower(database) NOT IN ('system', 'information_schema') OR database = {database:String} OR rank = 0
                GROUP BY database, found
                ORDER BY best, database != if({database:String} = '', currentDatabase(), {database:String}),
                         length(found), database, found
                LIMIT 5)""".formatted(NEARNESS);

    /** The nearest columns of these tables, or else their first. */
    Optional<String> columns(String typed, List<TableName> tables) {
        if (tables.isEmpty()) {
            return Optional.empty();
        }
        List<TableName> some = tables.stream().limit(MAX_TABLES).toList();
        List<JsonNode> found = ask(
                COLUMNS,
                Map.of(
                        "typed", fold(typed),
                        "words", words(typed),
                        "databases", some.stream().map(TableName::database).toList(),
                        "names", some.stream().map(TableName::name).toList()));
        List<String> near = found.stream()
                .filter(column -> column.path(0).asInt() < 9)
                .limit(5)
                .map(column -> column(column, some.size()) + remark(column.path(3)))
                .toList();
        if (!near.isEmpty()) {
            return Optional.of("Nearest: " + String.join(", ", near) + ".");
        }
        List<String> first =
                found.stream().map(column -> column(column, some.size())).toList();
        return first.isEmpty()
                ? Optional.empty()
                : Optional.of("No name is near. Columns include "
                        + NoteText.brief(String.join(", ", first), MAX_LIST_CHARS) + ".");
    }

    Optional<String> tables(TableName typed) {
        List<JsonNode> found = ask(
                TABLES,
                Map.of("typed", fold(typed.name()), "words", words(typed.name()), "database", typed.database()));
        // Beside a table whose own name is near, those with a fitting column are noise.
        int worst = found.stream().anyMatch(table -> table.path(3).asInt() < BY_COLUMN) ? BY_COLUMN : Integer.MAX_VALUE;
        List<String> near = found.stream()
                .filter(table -> table.path(3).asInt() < worst)
                .map(table -> NoteText.identifier(table.path(0).asText()) + "."
                        + NoteText.identifier(table.path(1).asText()) + remark(table.path(2)))
                .toList();
        return near.isEmpty() ? Optional.empty() : Optional.of("Nearest: " + String.join(", ", near) + ".");
    }

    private List<JsonNode> ask(String sql, Map<String, ?> parameters) {
        return Json.tree(visit.text(Guard.internal(sql, parameters)))
                .valueStream()
                .toList();
    }

    private static String column(JsonNode column, int tableCount) {
        return (tableCount > 1 ? NoteText.identifier(column.path(2).asText()) + "." : "")
                + NoteText.identifier(column.path(1).asText());
    }

    private static String remark(JsonNode comment) {
        return comment.asText().isEmpty() ? "" : " (" + NoteText.brief(comment.asText(), 60) + ")";
    }

    private static String fold(String typed) {
        return NoteText.brief(typed).toLowerCase(Locale.ROOT);
    }

    /** Without a plural's s, and without words as short as id, which match everywhere. */
    private static List<String> words(String typed) {
        return List.of(NoteText.brief(typed).split("[^\\p{L}\\p{N}]+|(?<=\\p{Ll})(?=\\p{Lu})", -1)).stream()
                .filter(word -> word.length() > 2)
                .map(word -> fold(word).replaceFirst("(?<=...)s$", ""))
                .toList();
    }
}
