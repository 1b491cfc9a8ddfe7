package io.clickhousex.sql;

import io.clickhousex.sql.bind.SqlLiterals;
import io.clickhousex.sql.lex.TableFunctions;
import io.clickhousex.sql.lex.TableName;
import io.clickhousex.sql.lex.TablePositions;
import io.clickhousex.sql.lex.TokenKind;
import io.clickhousex.sql.lex.Tokens;
import io.clickhousex.sql.rules.ReadKind;
import io.clickhousex.sql.rules.SqlInStringRule;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Whatever a statement's text might read. Unlike {@link TableReferences}, it errs only on the side of naming too much. */
public final class PossibleReads {
    private static final Pattern IN = Pattern.compile("(?i)(global)?(not)?(null)?in(IgnoreSet)?");
    private static final Pattern PARALLEL_REPLICAS =
            Pattern.compile("(?i)(enable_|allow_experimental_)parallel_(reading_from_)?replicas");

    /**
     * Some tables.
     *
     * @param database the empty string for the default one, and nothing for any
     */
    public record TableMatch(Optional<String> database, String name, boolean isPattern) {
        public static final TableMatch ALL = new TableMatch(Optional.empty(), "", true);

        public static TableMatch of(TableName table) {
            return new TableMatch(Optional.of(table.database()), table.name(), false);
        }
    }

    private final Tokens tokens;
    private final Set<TableMatch> tables = new LinkedHashSet<>();
    private final Set<String> clusters = new LinkedHashSet<>();
    private final Set<String> escapes = new LinkedHashSet<>();

    public static PossibleReads of(Statement statement) {
        if (statement instanceof WriteStatement write) {
            return new PossibleReads(write.tokens());
        }
        boolean describesTable = statement instanceof ReadStatement read
                && read.kind() == ReadKind.DESCRIBE
                && !read.text().contains("(");
        return new PossibleReads(Tokens.of(describesTable ? "" : statement.text(), statement.parameters()));
    }

    public PossibleReads(Tokens tokens) {
        this.tokens = tokens;
        BitSet positions = TablePositions.in(tokens);
        // An alias can carry a table from anywhere in the statement to an IN.
        boolean anywhere = IntStream.range(0, tokens.size()).anyMatch(this::isInWithNames);
        for (int i = 0; i < tokens.size(); i++) {
            if (positions.get(i)
                    ? tokens.kind(i) != TokenKind.SYMBOL
                    : anywhere && tokens.isName(i) && !tokens.is(i - 1, '.')) {
                TableName name = TableName.at(tokens, i);
                tables.add(TableMatch.of(name));
                if (name.database().isEmpty()) {
                    tables.add(TableMatch.of(TableName.ofDotted(name.name())));
                }
            }
            if (tokens.isCall(i)) {
                addCall(tokens.value(i), tokens.items(i + 1));
            } else if (tokens.isName(i)
                    && tokens.is(i + 1, '=')
                    && !tokens.text(i + 2).equals("0")
                    && PARALLEL_REPLICAS.matcher(tokens.value(i)).matches()) {
                escapes.add(tokens.value(i));
            }
        }
    }

    public Set<TableMatch> tables() {
        return tables;
    }

    /** Each call of a cluster function, as SQL and without its table. */
    public Set<String> clusters() {
        return clusters;
    }

    /** The functions and settings that lead to servers which the text does not let us ask. */
    public Set<String> escapes() {
        return escapes;
    }

    private boolean isInWithNames(int index) {
        return tokens.isName(index)
                && IN.matcher(tokens.value(index)).matches()
                && !(tokens.is(index + 1, '(') && tokens.is(index + 2, "SELECT"))
                && IntStream.range(index + 1, tokens.after(index + 1))
                        .anyMatch(i -> tokens.isName(i) && !tokens.isCall(i));
    }

    private void addCall(String function, List<Integer> arguments) {
        String name = function.toLowerCase(Locale.ROOT);
        if (arguments.isEmpty()) {
            return;
        }
        switch (name) {
            case "merge" -> addMerge(arguments);
            case "loop" -> addNested(arguments.get(0));
            case "cluster", "clusterallreplicas" -> {
                clusterName(arguments.get(0))
                        .ifPresentOrElse(
                                cluster -> clusters.add(function + "(" + SqlLiterals.of(cluster) + ")"),
                                () -> escapes.add(function + "() with a name that is not a plain string"));
                arguments.stream().skip(1).limit(1).forEach(this::addNested);
            }
            default -> {
                if (name.matches("remote(secure)?|eval|.+cluster") && TableFunctions.reachesOutside(name)) {
                    escapes.add(function + "()");
                }
            }
        }
    }

    private void addMerge(List<Integer> arguments) {
        Optional<String> database =
                arguments.size() == 1 ? Optional.of("") : SqlInStringRule.written(tokens, arguments.get(0));
        tables.add(new TableMatch(
                database,
                SqlInStringRule.written(tokens, arguments.get(arguments.size() - 1))
                        .orElse(""),
                true));
    }

    /** A qualified name or a table function is found where it stands. Anything else may be computed. */
    private void addNested(int start) {
        boolean isFound = tokens.isCall(start)
                ? TableFunctions.staysInside(tokens.value(start)) && tokens.endsItem(tokens.after(start + 1))
                : tokens.isName(start) && tokens.lastPart(start) > start && tokens.endsItem(tokens.lastPart(start) + 1);
        if (!isFound) {
            tables.add(TableMatch.ALL);
        }
    }

    /** A bare word counts unless it also stands where it could be defined as an alias. */
    private Optional<String> clusterName(int argument) {
        String word = tokens.value(argument);
        boolean isBare = tokens.isName(argument)
                && tokens.endsItem(argument + 1)
                && IntStream.range(0, tokens.size())
                        .noneMatch(i -> tokens.isName(i)
                                && tokens.value(i).equals(word)
                                && !tokens.is(i + 1, '.')
                                && !tokens.is(i - 1, '('));
        return isBare ? Optional.of(word) : SqlInStringRule.written(tokens, argument);
    }
}
