package io.clickhousex.sql.rules;

import io.clickhousex.core.UserException;
import io.clickhousex.sql.lex.KeywordSet;
import io.clickhousex.sql.lex.TokenKind;
import io.clickhousex.sql.lex.Tokens;
import io.clickhousex.sql.lex.TypedPlaceholder;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Some functions parse a string as SQL and evaluate what it holds, out of the other rules' sight. Such a string must be
 * written out, and hold no expression.
 */
public final class SqlInStringRule {
    private static final Set<String> TAKE_AGGREGATE =
            KeywordSet.of("arrayreduce arrayreduceinranges initializeaggregation");
    private static final Set<String> CONVERT_COLUMNS =
            KeywordSet.of("structuretocapnprotoschema structuretoprotobufschema");
    private static final Set<String> TAKE_COLUMNS = KeywordSet.of("generaterandom null values");

    private static final Pattern PLAIN_AGGREGATE =
            Pattern.compile("[\\w\\s]++(\\((?:[-+\\d.eE,\\s\\[\\]]|true|false|'[^'\\\\]*+')*+\\)\\s*+)?");
    /** At the start and after a comma, these words name a column. */
    private static final Pattern COLUMN_EXPRESSION =
            Pattern.compile("(?i)(?<!^|,|, |\\w)(ALIAS|DEFAULT|EPHEMERAL|MATERIALIZED|TTL)(?!\\w)");
    /** Unlike Values, these formats hold data only. */
    private static final Pattern DATA_FORMAT =
            Pattern.compile("(?i)(CSV|CustomSeparated|JSON|LineAsString|NDJSON|TabSeparated|TSKV|TSV)\\w*");

    private SqlInStringRule() {}

    public static void check(Tokens tokens, BitSet tables) {
        Set<String> aliases = null;
        for (int i = 0; i < tokens.size(); i++) {
            if (!tokens.isCall(i)) {
                continue;
            }
            String function = tokens.value(i).toLowerCase(Locale.ROOT);
            int second = tokens.after(i + 1);
            int open = tokens.is(second, '(') ? second : i + 1;
            // In FROM (VALUES (…), (…)) the brackets are rows.
            boolean rows =
                    i > 0 && tokens.is(i - 1, '(') && tables.get(i - 1) && !tables.get(i) && tokens.is(i, "VALUES");
            if (TAKE_AGGREGATE.contains(function)) {
                checkAggregate(tokens, i, open + 1);
            } else if (CONVERT_COLUMNS.contains(function) || (TAKE_COLUMNS.contains(function) && !rows)) {
                checkColumns(tokens, i, open + 1);
            } else if (function.equals("format") && tables.get(i)) {
                aliases = aliases == null ? possibleAliases(tokens) : aliases;
                checkFormat(tokens, i, aliases);
            }
        }
    }

    /** Whether this ordinary function is among them. Passed to another, it would get its string unchecked. */
    static boolean parsesSql(String function) {
        String name = function.toLowerCase(Locale.ROOT);
        return TAKE_AGGREGATE.contains(name) || CONVERT_COLUMNS.contains(name);
    }

    /** For a list of columns. */
    public static boolean holdsExpression(String columns) {
        return COLUMN_EXPRESSION.matcher(columns).find();
    }

    private static void checkAggregate(Tokens tokens, int call, int argument) {
        if (written(tokens, argument).filter(PLAIN_AGGREGATE.asMatchPredicate()).isEmpty()) {
            throw refused(tokens, call, "Give the aggregate as a plain string, like 'quantile(0.5)'.");
        }
    }

    private static void checkColumns(Tokens tokens, int call, int argument) {
        if (!isNoString(tokens, argument)
                && written(tokens, argument)
                        .filter(COLUMN_EXPRESSION.asPredicate().negate())
                        .isEmpty()) {
            throw refused(
                    tokens,
                    call,
                    "Give the columns as a plain string with no DEFAULT or ALIAS, like 'a Int8, b String'.");
        }
    }

    private static void checkFormat(Tokens tokens, int call, Set<String> aliases) {
        List<Integer> arguments = tokens.items(call + 1);
        int first = call + 2;
        boolean bare = tokens.isName(first) && tokens.is(first + 1, ',') && !aliases.contains(tokens.value(first));
        Optional<String> format = bare ? Optional.of(tokens.value(first)) : written(tokens, first);
        if (arguments.size() < 2
                || format.filter(DATA_FORMAT.asMatchPredicate()).isEmpty()) {
            throw refused(tokens, call, "Name a format that holds only data, like 'CSV' or 'JSONEachRow'.");
        }
        if (arguments.size() > 2) {
            checkColumns(tokens, call, arguments.get(1));
        }
    }

    /** An alias called CSV would stand in for the format of that name. */
    private static Set<String> possibleAliases(Tokens tokens) {
        return IntStream.range(0, tokens.size())
                .filter(i -> tokens.isName(i) && !(tokens.is(i - 1, '(') && tokens.is(i - 2, "format")))
                .mapToObj(tokens::value)
                .collect(Collectors.toSet());
    }

    /** Nothing, a number, NULL, an array or a tuple: a first row or a seed. */
    private static boolean isNoString(Tokens tokens, int argument) {
        int at = tokens.is(argument, '-') ? argument + 1 : argument;
        boolean simple = tokens.kind(at) == TokenKind.NUMBER
                || tokens.is(at, "NULL")
                || tokens.is(at, '[')
                || (tokens.is(at, '(') && tokens.items(at).size() > 1);
        return tokens.is(argument, ')') || (simple && tokens.endsItem(tokens.after(at)));
    }

    /** The text of an argument that is one string, or one String parameter without escapes. */
    public static Optional<String> written(Tokens tokens, int argument) {
        boolean known = tokens.kind(argument) == TokenKind.STRING
                || (tokens.kind(argument) == TokenKind.TYPED_PLACEHOLDER
                        && TypedPlaceholder.of(tokens.text(argument))
                                .type()
                                .family()
                                .equals("STRING")
                        && !tokens.value(argument).contains("\\"));
        return known && tokens.endsItem(argument + 1) ? Optional.of(tokens.value(argument)) : Optional.empty();
    }

    private static UserException refused(Tokens tokens, int call, String mend) {
        return new UserException(tokens.value(call) + "() is refused here: it could run SQL from a string. " + mend);
    }
}
