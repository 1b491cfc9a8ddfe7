package io.clickhousex.catalog.describe;

import io.clickhousex.catalog.CatalogRow;
import io.clickhousex.catalog.CompactText;
import io.clickhousex.catalog.LineBudget;
import io.clickhousex.catalog.QualifiedName;
import io.clickhousex.catalog.ReplyBuilder;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.core.UserException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds tables and columns by the words in their names and comments. */
public final class SchemaSearch {
    public static final String NO_MATCH = "No name or comment matches. Try a synonym or a shorter word.";

    private static final int MAX_CHARS = 1_000;
    private static final int MAX_WORDS = 10;
    private static final Pattern BETWEEN_WORDS = Pattern.compile("[\\s,.%*`\"]+");

    /**
     * More words matched comes first, and a word may match a column's table. Then a whole name beats a part of one, which
     * beats a comment. Size counts too, so that a comment in a large table beats a name in a tiny one. The old
     * analyzer sorts beside a window only by columns that are selected.
     */
    private static final String MATCHES =
            """
            SELECT database, table, column, type, comment, rows, matched, score, count() OVER () AS total FROM (
                WITH {words:Array(String)} AS words, lowerUTF8(if(column = '', table, column)) AS own
                SELECT database, table, column, type, comment, rows,
                       arraySum(w -> multiIf(own = w OR own = w || 's', 5, position(own, w) > 0, 3, position(lowerUTF8(comment), w) > 0, 2, 0), words) AS fit,
                       arrayCount(w -> position(lowerUTF8(concat(database, ' ', table, ' ', column, ' ', comment)), w) > 0, words) AS matched,
                       fit + (column = '') + log10(1 + ifNull(rows, 1000)) / 2 AS score
                FROM (SELECT database, table, name AS column, type, comment FROM system.columns WHERE %1$s
                      UNION ALL SELECT database, name AS table, '', engine, comment FROM system.tables WHERE %1$s) AS named
                JOIN (SELECT database, name AS table, total_rows AS rows FROM system.tables WHERE %1$s) AS sized USING (database, table)
                WHERE fit > 0 AND NOT startsWith(table, '.inner'))
            ORDER BY matched DESC, score DESC, database, table, column
            LIMIT 5000""".formatted(DatabaseFilter.CHOSEN + " AND ({table:String} = '' OR table = {table:String})");

    private SchemaSearch() {}

    public static ReplyBuilder of(GatewayCall visit, String text, Optional<String> database, Optional<String> table) {
        List<String> words = words(text);
        QualifiedName scope = table.map(name -> TableLookup.find(visit, name, database))
                .orElseGet(() -> new QualifiedName(DatabaseFilter.require(visit, database), ""));
        List<CatalogRow> matches = CatalogRow.all(
                visit, MATCHES, Map.of("words", words, "database", scope.database(), "table", scope.table()));
        List<NumberedTables> families =
                NumberedTables.fold(matches, row -> row.text("column") + " " + row.text("type"));
        List<String> lines =
                LineBudget.within(families.stream().map(SchemaSearch::line).toList(), MAX_CHARS);
        ReplyBuilder report = new ReplyBuilder().put("matches", lines);
        DatabaseFilter.noteGrants(visit, report);
        if (matches.isEmpty()) {
            return report.note(NO_MATCH);
        }
        long more = matches.get(0).number("total")
                - families.stream()
                        .limit(lines.size())
                        .mapToLong(family -> family.members().size())
                        .sum();
        return more == 0
                ? report
                : report.note("Not listed: " + more + " more. Add a word, or pass database or table.");
    }

    /** A plural finds the singular too. */
    private static List<String> words(String text) {
        List<String> words = BETWEEN_WORDS
                .splitAsStream(text.toLowerCase(Locale.ROOT))
                .filter(word -> !word.isEmpty())
                .map(word -> word.replaceFirst("(?<=\\w{3})s$", ""))
                .distinct()
                .toList();
        if (words.isEmpty() || words.size() > MAX_WORDS) {
            throw new UserException("'search' needs 1 to " + MAX_WORDS + " words, such as: order revenue.");
        }
        return words;
    }

    private static String line(NumberedTables family) {
        CatalogRow first = family.first();
        boolean isTable = first.text("column").isEmpty();
        return family.name() + (isTable ? "" : "." + QualifiedName.quoted(first.text("column")))
                + " " + CompactText.prose(first.text("type"), 80)
                + (isTable && first.has("rows") ? " " + CompactText.rows(family.sum("rows")) : "")
                + CompactText.comment(first.text("comment"), 160);
    }
}
