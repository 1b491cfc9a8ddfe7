package io.clickhousex.sql.files;

import io.clickhousex.core.UserException;
import io.clickhousex.sql.lex.TokenKind;
import io.clickhousex.sql.lex.Tokens;
import io.clickhousex.sql.rules.PathRule;
import io.clickhousex.sql.rules.SqlInStringRule;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * The arguments of {@code file}, {@code url} and the like are written out. A list of columns can hold an expression, an
 * alias can stand for any string, and a named argument can replace the path.
 */
final class SourceArguments {
    private static final Pattern BARE_WORD = Pattern.compile(
            "(?i)NOSIGN|auto|(Arrow|Avro|CSV|CustomSeparated|JSON|LineAsString|NDJSON|Native|Npy|One|ORC|Parquet|RawBLOB|Regexp|TabSeparated|TSKV|TSV)\\w*");

    /** These formats parse SQL out of the data. */
    private static final Pattern HOLDS_SQL = Pattern.compile("(?i)Values|MySQLDump");

    private SourceArguments() {}

    static void check(Tokens tokens, int call) {
        String function = tokens.value(call);
        boolean namesTable = function.toLowerCase(Locale.ROOT).startsWith("remote");
        List<Integer> arguments = tokens.items(call + 1);
        BitSet bare = new BitSet();
        for (int n = 0; n < arguments.size(); n++) {
            int at = arguments.get(n);
            if (FileMention.isWritten(tokens, at)) {
                // remote() may lead back to this engine, which opens a table's name as a file.
                boolean table = namesTable && (n == 1 || n == 2);
                checkString(function, n == 0 ? "" : tokens.value(at), table);
            } else if (n > 0 && !namesTable && isBareWord(tokens, at)) {
                bare.set(at);
            } else if (!(n > 0
                    && (isNumber(tokens, at) || isHeaders(tokens, at) || (namesTable && isTable(tokens, at))))) {
                throw refused(function, "Write each argument as a plain string, like 'CSVWithNames'.");
            }
        }
        bare.stream().forEach(at -> requireNoAlias(tokens, at, function));
    }

    private static void checkString(String function, String value, boolean namesTable) {
        if (SqlInStringRule.holdsExpression(value) || HOLDS_SQL.matcher(value).matches()) {
            throw refused(
                    function, "It could run SQL: give columns with no DEFAULT or ALIAS, and a format of data only.");
        }
        if (namesTable && PathRule.looksLikePath(value)) {
            throw refused(function, "Its table's name could be a path.");
        }
    }

    /** The word must stand nowhere but as an argument, where it cannot be given a meaning. */
    private static void requireNoAlias(Tokens tokens, int word, String function) {
        String name = tokens.value(word);
        for (int i = 0; i < tokens.size(); i++) {
            if (tokens.isName(i)
                    && tokens.value(i).equals(name)
                    && !(tokens.is(i - 1, ',') && tokens.endsItem(i + 1))) {
                throw refused(function, "Put " + name + " in quotes, as it could be an alias.");
            }
        }
    }

    private static boolean isBareWord(Tokens tokens, int at) {
        return tokens.kind(at) == TokenKind.WORD
                && BARE_WORD.matcher(tokens.text(at)).matches()
                && tokens.endsItem(at + 1);
    }

    private static boolean isNumber(Tokens tokens, int at) {
        return tokens.kind(at) == TokenKind.NUMBER && tokens.endsItem(at + 1);
    }

    private static boolean isHeaders(Tokens tokens, int at) {
        return tokens.is(at, "headers") && tokens.is(at + 1, '(') && tokens.endsItem(tokens.after(at + 1));
    }

    private static boolean isTable(Tokens tokens, int at) {
        return tokens.kind(at) == TokenKind.WORD
                && tokens.is(at + 1, '.')
                && tokens.kind(at + 2) == TokenKind.WORD
                && tokens.endsItem(at + 3);
    }

    private static UserException refused(String function, String mend) {
        return new UserException(function + "() is refused with these arguments. " + mend);
    }
}
