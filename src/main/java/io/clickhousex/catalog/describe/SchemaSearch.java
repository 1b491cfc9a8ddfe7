package io.clickhousex.catalog.describe;

import io.clickhousex.catalog.Catalog;
import io.clickhousex.catalog.CatalogRow;
import io.clickhousex.catalog.CompactText;
import io.clickhousex.catalog.ReplyBuilder;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.TableName;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds tables and columns by the words in their names and comments. */
public final class SchemaSearch {
    public static final String NO_MATCH = "No name or comment matches. Try a synonym or a shorter word.";

    private static final int MAX_CHARS = 1_000;
    private static final int MAX_WORDS = 10;
    private static final Pattern BETWEEN_WORDS = Pattern.compile("[\\s,.%*`\"]+");

    private SchemaSearch() {}

    public static ReplyBuilder of(GatewayCall call, String text, Optional<String> database, Optional<String> table) {
        List<String> words = words(text);
        SchemaLookup lookup = new SchemaLookup(call);
        TableName scope = table.map(name -> lookup.table(name, database))
                .orElseGet(() -> new TableName(lookup.database(database), ""));
        List<CatalogRow> found = new Catalog(call).search().matches(words, scope);
        List<CatalogRow> matches = WholeTables.inSearch(call, found);
        List<NumberedTables> families =
                NumberedTables.fold(matches, row -> row.text("column") + " " + row.text("type"));
        List<String> lines =
                CompactText.within(families.stream().map(SchemaSearch::line).toList(), MAX_CHARS);
        ReplyBuilder report = new ReplyBuilder().put("matches", lines);
        lookup.noteGrants(report);
        if (matches.isEmpty()) {
            return report.note(NO_MATCH);
        }
        long more = matches.get(0).number("total")
                - (found.size() - matches.size())
                - families.stream()
                        .limit(lines.size())
                        .mapToLong(family -> family.members().size())
                        .sum();
        return more == 0
                ? report
                : report.note("Not listed: " + more + " more. Add a word, or pass database or table.");
    }

    /** A plural finds the singular too. */
    public static List<String> words(String text) {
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
        return family.name() + (isTable ? "" : "." + SqlQuoting.name(first.text("column")))
                + " " + CompactText.prose(first.text("type"), 80)
                + (isTable && first.has("rows") ? " " + CompactText.rows(family.sum("rows")) : "")
                + CompactText.comment(first.text("comment"), 160);
    }
}
