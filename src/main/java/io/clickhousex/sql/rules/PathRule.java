package io.clickhousex.sql.rules;

import io.clickhousex.core.UserException;
import io.clickhousex.sql.lex.OperandBoundaries;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.TokenKind;
import io.clickhousex.sql.lex.Tokens;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Pattern;

/** A table's name is no path. The embedded engine, and a Filesystem or S3 database, would open the file. */
public final class PathRule {
    private static final Pattern PATH = Pattern.compile(
            "[/\\\\*?{]|(?i)\\.(arrows?|avro|bin|br|bson|bz2|csv|gz|jsonl?|lz4|md|msgpk|ndjson|npy|orc|parquet|sql|tskv|tsv|txt|xls[xm]|xml|xz|ya?ml|zst)$");
    private static final Pattern IN_FUNCTION = Pattern.compile("(?i)(global)?(not)?(null)?in(IgnoreSet)?");
    private static final Pattern TAKES_NAME =
            Pattern.compile("(?i)loop|mergeTree(Index|Projection|TextIndex|AnalyzeIndexes)|hasColumnInTable");

    private PathRule() {}

    public static void check(Tokens tokens, BitSet tables) {
        tables.stream().forEach(first -> checkTable(tokens, first));
        boolean namesTable = tokens.is(0, "SHOW") || tokens.is(0, "EXISTS");
        for (int i = 0; i < tokens.size(); i++) {
            namesTable &= !tokens.is(i, "WHERE");
            if (namesTable) {
                checkName(tokens, i);
            }
            if (tokens.is(i, "IN")) {
                checkSet(tokens, i + 1);
            }
            if (tokens.isCall(i)) {
                checkArguments(tokens, tokens.value(i), tokens.items(i + 1));
            }
        }
    }

    public static boolean looksLikePath(String name) {
        return PATH.matcher(name).find();
    }

    private static void checkTable(Tokens tokens, int first) {
        int last = tokens.lastPart(first);
        // Any name with a dot may be a file's. A real table of that name stays within reach through its database.
        boolean dotted = first == last
                && tokens.isName(first)
                && !tokens.is(first + 1, '(')
                && tokens.value(first).contains(".")
                && !tokens.value(first).startsWith(".inner");
        if (dotted && !PATH.matcher(tokens.value(first)).find()) {
            throw new UserException(SqlQuoting.literal(SqlQuoting.excerpt(tokens.value(first)))
                    + " is refused as one name: it could be read as a file's path. Name database and table apart, as in"
                    + " `db`.`table` or {db:Identifier}.{table:Identifier}.");
        }
        if (dotted || tokens.kind(first) == TokenKind.STRING) {
            throw refused(tokens.value(first));
        }
        checkName(tokens, last);
    }

    private static void checkSet(Tokens tokens, int start) {
        checkName(tokens, tokens.lastPart(OperandBoundaries.unwrapped(tokens, start)));
    }

    /** Some functions take a table's name, also as a string. */
    private static void checkArguments(Tokens tokens, String function, List<Integer> arguments) {
        if (arguments.size() == 2 && IN_FUNCTION.matcher(function).matches()) {
            checkSet(tokens, arguments.get(1));
        }
        boolean cluster = function.equalsIgnoreCase("cluster") || function.equalsIgnoreCase("clusterAllReplicas");
        boolean takesTable = cluster || function.equalsIgnoreCase("loop");
        int end = cluster ? 3 : TAKES_NAME.matcher(function).matches() ? 2 : function.startsWith("joinGet") ? 1 : 0;
        for (int argument = cluster ? 1 : 0; argument < Math.min(end, arguments.size()); argument++) {
            int name = tokens.lastPart(OperandBoundaries.unwrapped(tokens, arguments.get(argument)));
            if (PATH.matcher(tokens.value(name)).find()) {
                throw refused(tokens.value(name));
            }
            // A call in the place of the database or of a whole table is for TableFunctionRule to judge.
            int next = tokens.is(name + 1, '(') && argument == (cluster ? 1 : 0) ? tokens.after(name + 1) : name + 1;
            if (takesTable && !tokens.is(next, ',') && !tokens.is(next, ')')) {
                throw new UserException(
                        function + "() with a computed table name is refused: it could be a path. Write the name out.");
            }
        }
    }

    private static void checkName(Tokens tokens, int index) {
        if (tokens.isName(index) && PATH.matcher(tokens.value(index)).find()) {
            throw refused(tokens.value(index));
        }
    }

    private static UserException refused(String name) {
        return new UserException(SqlQuoting.literal(SqlQuoting.excerpt(name))
                + " is refused as a table: it could be read as a file's path. Name a table, as in db.table.");
    }
}
