package io.clickhousex.advice.check;

import io.clickhousex.advice.CompiledPatterns;
import io.clickhousex.advice.tree.ReachedTables;
import io.clickhousex.catalog.TableInfo;
import io.clickhousex.sql.lex.DataType;
import io.clickhousex.sql.lex.TokenKind;
import io.clickhousex.sql.lex.Tokens;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** A query and its views as plain text to search: in lower case, with one space between tokens and no comments. */
public final class QueryWords {
    private static final Set<String> NUMBERS_ONLY =
            Set.of("numbers", "numbers_mt", "zeros", "generate_series", "generateseries", "view");

    private final ReachedTables reached;
    private final Set<String> names = new HashSet<>();
    private final String text;
    private final List<DataType> namedTypes;

    QueryWords(ReachedTables reached) {
        this.reached = reached;
        StringBuilder all = new StringBuilder(" ");
        for (Tokens tokens : reached.texts()) {
            for (int i = 0; i < tokens.size(); i++) {
                if (tokens.isName(i)) {
                    names.add(tokens.value(i));
                }
                all.append(word(tokens, i)).append(' ');
            }
        }
        text = all.toString().toLowerCase(Locale.ROOT);
        namedTypes = columns()
                .map(TableInfo.Column::type)
                .distinct()
                .map(DataType::of)
                .toList();
    }

    /** A string is its start, without spaces, in single quotes. So is a parameter's value. A quoted name is {@code _}. */
    private static String word(Tokens tokens, int index) {
        if (tokens.kind(index) == TokenKind.WORD
                || tokens.kind(index) == TokenKind.SYMBOL
                || tokens.kind(index) == TokenKind.NUMBER) {
            return tokens.text(index);
        }
        return tokens.isName(index)
                ? "_"
                : "'"
                        + StringUtils.deleteWhitespace(StringUtils.left(tokens.value(index), 60))
                                .replace("'", "") + "'";
    }

    /** Whether some run of whole tokens matches. */
    public boolean has(String pattern) {
        return CompiledPatterns.ignoringCase(" (?:" + pattern + ") ")
                .matcher(text)
                .find();
    }

    /** Whether the text names a column of such a type, or reads columns that the catalogue does not list. */
    public boolean namesColumn(Predicate<DataType> type) {
        return !NUMBERS_ONLY.containsAll(reached.functions())
                || namedTypes.stream().anyMatch(type);
    }

    private Stream<TableInfo.Column> columns() {
        return reached.tables().stream()
                .flatMap(table -> table.columns().stream())
                .filter(column -> names.contains(StringUtils.substringBefore(column.name(), '.'))
                        || names.contains(column.name()));
    }
}
