package io.clickhousex.advice.tree;

import io.clickhousex.advice.model.ArrayJoin;
import io.clickhousex.advice.model.Expression;
import io.clickhousex.advice.model.FunctionCall;
import io.clickhousex.advice.model.Join;
import io.clickhousex.advice.model.Relation;
import io.clickhousex.advice.model.Select;
import io.clickhousex.advice.model.TableScan;
import io.clickhousex.advice.model.Union;
import io.clickhousex.advice.model.ViewScan;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.UnrunSubqueries;
import io.clickhousex.sql.lex.TableName;
import io.clickhousex.sql.lex.Tokens;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;

/** Reads the text of one query tree into the model. The text is not stable, so only this package knows its words. */
final class TreeReader {
    /** What the tree of a query shares with the trees of its views. */
    interface Context {
        int nextId();

        Optional<ViewScan> view(int id, TableName name);

        /** The tree does not quote names, so a dot may be part of one. */
        TableName tableName(String dotted);
    }

    private final Context context;
    private final SourceAliases aliases;
    private final Map<String, String> aliasesById = new HashMap<>();
    private final Map<String, Integer> ids = new HashMap<>();
    private final ExpressionReader values = new ExpressionReader(this);

    /** The text is the caller's own, or empty for a view, whose aliases mean nothing to the caller. */
    TreeReader(Context context, Tokens text) {
        this.context = context;
        aliases = new SourceAliases(text);
    }

    Relation relation(TreeNode node) {
        return switch (node.kind()) {
            case "QUERY" -> isWrapper(node) ? relation(node.under("JOIN TREE").get(0)) : select(node);
            case "UNION" ->
                new Union(id(node), node.get("union_mode").replace('_', ' '), relations(node.under("QUERIES")));
            case "TABLE" -> table(node);
            case "TABLE_FUNCTION" -> tableFunction(node);
            case "JOIN" -> join(node);
            case "CROSS JOIN" ->
                relations(node.items()).stream()
                        .reduce((left, right) -> new Join(context.nextId(), "CROSS", "", false, left, right, List.of()))
                        .orElseThrow();
            case "ARRAY_JOIN" -> arrayJoin(node);
            default -> throw new UserException("The query tree has an unknown node.");
        };
    }

    private List<Relation> relations(List<TreeNode> nodes) {
        return nodes.stream().map(this::relation).toList();
    }

    private static boolean isWrapper(TreeNode query) {
        return query.under("WHERE").stream()
                .flatMap(where -> where.items().stream())
                .flatMap(call -> call.items().stream())
                .anyMatch(side -> side.get("constant_value").equals(UnrunSubqueries.MARK));
    }

    private Select select(TreeNode node) {
        List<TreeNode> sources = sources(node.under("JOIN TREE").get(0)).toList();
        List<String> written = sources.size() > 1
                ? aliases.of(sources.stream().map(TreeReader::tableName).toList())
                : List.of();
        IntStream.range(0, written.size())
                .forEach(i -> aliasesById.put(sources.get(i).id(), written.get(i)));
        List<TreeNode> projection = node.under("PROJECTION");
        List<TreeNode> lines =
                node.heading("PROJECTION COLUMNS").map(TreeNode::children).orElse(List.of());
        List<String> names = IntStream.range(0, lines.size())
                .mapToObj(i -> columnName(lines.get(i).line(), projection.get(i)))
                .toList();
        List<List<Expression>> sets = node.get("group_by_type").equals("grouping_sets")
                ? node.heading("GROUP BY").orElseThrow().children().get(0).children().stream()
                        .map(set -> values.expressions(set.items()))
                        .toList()
                : List.of(values.expressions(node.under("GROUP BY")));
        boolean isWhole = !node.isSet("is_limit_with_ties")
                && node.under("ORDER BY").stream()
                        .noneMatch(sort ->
                                sort.isSet("with_fill") || !sort.get("collator").isEmpty());
        return new Select(
                id(node),
                names,
                values.expressions(projection),
                node.isSet("is_distinct"),
                relation(node.under("JOIN TREE").get(0)),
                values.conditions(node.under("PREWHERE")),
                values.conditions(node.under("WHERE")),
                new Select.Grouping(node.get("group_by_type").replace('_', ' ').toUpperCase(Locale.ROOT), sets),
                values.conditions(node.under("HAVING")),
                values.conditions(node.under("QUALIFY")),
                values.order(node),
                new Select.Limit(
                        values.one(node, "LIMIT BY LIMIT"),
                        values.one(node, "LIMIT BY OFFSET"),
                        values.expressions(node.under("LIMIT BY"))),
                new Select.Limit(values.one(node, "LIMIT"), values.one(node, "OFFSET"), List.of()),
                node.children().stream()
                        .map(TreeNode::line)
                        .filter(line -> line.startsWith("SETTINGS "))
                        .findFirst()
                        .orElse(""),
                isWhole);
    }

    /** The line is the name, a space and the type, and either may hold spaces. */
    private static String columnName(String line, TreeNode value) {
        String type = " " + ExpressionReader.typeName(value);
        return line.endsWith(type) ? Strings.CS.removeEnd(line, type) : StringUtils.substringBeforeLast(line, " ");
    }

    private static Stream<TreeNode> sources(TreeNode from) {
        return from.kind().endsWith("JOIN")
                ? from.children().stream()
                        .filter(side -> side.line().endsWith("TABLE EXPRESSION"))
                        .flatMap(side -> sources(side.items().get(0)))
                : Stream.of(from);
    }

    private static String tableName(TreeNode node) {
        return node.rest("table_name").replaceFirst(", (final|temporary_table_name): .*", "");
    }

    private Relation table(TreeNode node) {
        TableName name = context.tableName(tableName(node));
        // The tree does not say what a recursive CTE's own name stands for.
        boolean isWhole = isUnsampled(node) && !name.database().startsWith("_temporary");
        return context.view(id(node), name)
                .<Relation>map(view -> view)
                .orElseGet(() -> new TableScan(id(node), name, Optional.empty(), node.isSet("final"), isWhole));
    }

    private TableScan tableFunction(TreeNode node) {
        String name = node.get("table_function_name");
        FunctionCall call = FunctionCall.plain(name).withArguments(values.expressions(node.under("ARGUMENTS")));
        return new TableScan(
                id(node), new TableName("", name), Optional.of(call), node.isSet("final"), isUnsampled(node));
    }

    private static boolean isUnsampled(TreeNode table) {
        return table.get("sample_size").isEmpty();
    }

    private Join join(TreeNode node) {
        String strictness = node.get("strictness")
                .toUpperCase(Locale.ROOT)
                .replaceFirst("RIGHT_?ANY", "ANY")
                .replace("UNSPECIFIED", "");
        List<TreeNode> keys = node.under("JOIN EXPRESSION");
        List<Expression> conditions = new ArrayList<>();
        for (TreeNode key : keys) {
            if (key.get("source_id").equals(node.id())) {
                boolean isRange = strictness.equals("ASOF") && key.equals(keys.get(keys.size() - 1));
                conditions.add(FunctionCall.plain(isRange ? "greaterOrEquals" : "equals")
                        .withArguments(values.expressions(key.items())));
            } else {
                conditions.addAll(values.conditions(List.of(key)));
            }
        }
        return new Join(
                id(node),
                node.get("kind").replace("COMMA", "CROSS"),
                strictness,
                node.get("locality").equals("GLOBAL"),
                relation(node.under("LEFT TABLE EXPRESSION").get(0)),
                relation(node.under("RIGHT TABLE EXPRESSION").get(0)),
                List.copyOf(conditions));
    }

    private ArrayJoin arrayJoin(TreeNode node) {
        List<TreeNode> elements = node.under("JOIN EXPRESSIONS");
        return new ArrayJoin(
                id(node),
                relation(node.under("TABLE EXPRESSION").get(0)),
                node.isSet("is_left"),
                elements.stream()
                        .map(element -> element.get("column_name", "result_type"))
                        .toList(),
                elements.stream()
                        .map(element -> values.expression(element.items().get(0)))
                        .toList());
    }

    private int id(TreeNode node) {
        return id(node.id());
    }

    /** The alias that the text writes before this column of this source, or the empty string. */
    String qualifier(String source, String column) {
        String alias = aliasesById.getOrDefault(source, "");
        return aliases.qualifies(alias, column) ? alias : "";
    }

    int id(String inText) {
        return ids.computeIfAbsent(inText, unused -> context.nextId());
    }
}
