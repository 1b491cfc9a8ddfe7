package io.clickhousex.sql;

import io.clickhousex.testing.TestClickHouse;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What the engine's own lexer and parser make of statements. Nothing is run, and none of the guard's code is used. */
final class EngineParser {
    private static final Set<String> READS =
            Set.of("SelectWithUnionQuery", "SelectIntersectExceptQuery", "Explain", "DescribeQuery");
    /** Those that the generator can spell. */
    private static final Set<String> ALLOWED_SOURCES = Set.of(
            "numbers",
            "view",
            "loop",
            "cluster",
            "viewIfPermitted",
            "viewExplain",
            "values",
            "SQLStandardValues",
            "format");

    private static final Pattern QUOTED = Pattern.compile("'(?:[^'\\\\]|\\\\.)*+'|`(?:[^`\\\\]|\\\\.)*+`");
    /** The printed tree leaves these out. */
    private static final Pattern FORBIDDEN_TEXT = Pattern.compile("\\bAPPLY \\(?file\\b(?![.(])|\\bINTO OUTFILE\\b");

    /** @param canonical the statement as the engine would write it */
    record Parsed(String sql, String canonical) {}

    private record Node(String kind, String name, List<Node> children) {
        boolean calls(String function) {
            return kind.equals("Function") && name.equals(function);
        }

        /** A function's argument, if it has one there. */
        List<Node> argument(int index) {
            return children.stream()
                    .limit(1)
                    .flatMap(list -> list.children.stream().skip(index).limit(1))
                    .toList();
        }
    }

    private EngineParser() {}

    /** Those that the engine can parse, found in one request. */
    static List<Parsed> parse(List<String> statements) {
        List<String> canonical = each(statements, "ifNull(formatQuerySingleLineOrNull(s), '')");
        return IntStream.range(0, statements.size())
                .filter(i -> !canonical.get(i).isEmpty())
                .mapToObj(i -> new Parsed(statements.get(i), canonical.get(i)))
                .toList();
    }

    /** For each statement, the byte ranges of its words, numbers, strings and quoted names, or ! if it is not lexed. */
    static List<String> tokens(List<String> statements) {
        return each(statements, """
                if(arrayExists(t -> toString(t.3) LIKE 'Error%', tokenizeQuery(s)), '!', arrayStringConcat(arrayMap(t -> concat(t.1, '-', t.2), arrayFilter(
                    t -> match(toString(t.3), 'BareWord|Number|StringLiteral|HereDoc|QuotedIdentifier'),
                    tokenizeQuery(s))), ' '))""");
    }

    private static List<String> each(List<String> statements, String expression) {
        String rows = statements.stream().map(StatementSender::hex).collect(Collectors.joining(","));
        return TestClickHouse.shared()
                .query(
                        "SELECT replaceRegexpAll(" + expression
                                + ", '[\\\\r\\\\n]', ' ') FROM (SELECT unhex(arrayJoin(splitByChar(',', '" + rows
                                + "'))) AS s)",
                        Map.of(
                                "max_query_size",
                                "100000000",
                                "max_threads",
                                "1",
                                "log_queries",
                                "0",
                                "default_format",
                                "TSVRaw"))
                .lines()
                .toList();
    }

    /** Whether the engine sees a write, a setting or an outside source. */
    static boolean isForbidden(Parsed statement) {
        if (FORBIDDEN_TEXT
                .matcher(QUOTED.matcher(statement.canonical).replaceAll("''"))
                .find()) {
            return true;
        }
        // The tree of SHOW TABLES leaves out its condition, which reads the same in a select.
        String sql =
                statement.canonical.startsWith("SHOW") ? statement.sql.replaceFirst("SHOW", "SELECT") : statement.sql;
        try {
            Node root = tree(sql);
            return !READS.contains(root.kind) || isForbidden(root);
        } catch (IllegalStateException refused) {
            if (refused.getMessage().toLowerCase(Locale.ROOT).contains("setting")) {
                return true;
            }
            throw new IllegalStateException(sql, refused);
        }
    }

    private static boolean isForbidden(Node node) {
        List<Node> tables = node.kind.equals("TableExpression") ? node.children.subList(0, 1) : List.of();
        return node.kind.matches("Set|(Insert|Drop|ParallelWith)Query")
                || node.calls("file")
                || (node.calls("arrayMap") && !node.argument(1).isEmpty() && isNamed(node.argument(0), "file"))
                || ((node.calls("in") || node.calls("notIn")) && isNamed(node.argument(1), "x.csv"))
                || tables.stream().anyMatch(EngineParser::isOutside)
                || node.children.stream().anyMatch(EngineParser::isForbidden);
    }

    private static boolean isNamed(List<Node> nodes, String name) {
        return nodes.stream().anyMatch(node -> node.kind.equals("Identifier") && node.name.equals(name));
    }

    private static boolean isOutside(Node table) {
        if (!table.kind.equals("Function")) {
            return table.kind.endsWith("Identifier") && table.name.equals("x.csv");
        }
        List<Node> nested = switch (table.name) {
            case "loop" -> table.argument(0);
            case "cluster", "viewIfPermitted" -> table.argument(1);
            default -> List.of();
        };
        // An argument may be an ordinary expression, which the tree does not tell from a table function.
        return !ALLOWED_SOURCES.contains(table.name)
                || nested.stream()
                        .filter(node -> node.name.matches("future|loop|cluster|viewIfPermitted|x.csv"))
                        .anyMatch(EngineParser::isOutside);
    }

    private static Node tree(String sql) {
        String printed = TestClickHouse.shared()
                .query(
                        "EXPLAIN AST " + sql,
                        Map.of(
                                "readonly",
                                "2",
                                "union_default_mode",
                                "ALL",
                                "log_queries",
                                "0",
                                "default_format",
                                "TSV"));
        List<Node> path = new ArrayList<>();
        printed.lines().forEach(line -> {
            String[] words = line.stripLeading().split(" ", 3);
            int depth = line.length() - line.stripLeading().length();
            // A line break in a name continues on a line of its own.
            if (depth == 0 && !path.isEmpty()) {
                return;
            }
            Node node = new Node(words[0], words.length > 1 ? words[1] : "", new ArrayList<>());
            path.subList(Math.min(depth, path.size()), path.size()).clear();
            if (!path.isEmpty()) {
                path.get(path.size() - 1).children.add(node);
            }
            path.add(node);
        });
        return path.get(0);
    }
}
