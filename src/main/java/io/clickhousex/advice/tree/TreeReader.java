package io.clickhousex.advice.tree;

import io.clickhousex.advice.model.ArrayJoin;
import io.clickhousex.advice.model.ColumnRef;
import io.clickhousex.advice.model.Constant;
import io.clickhousex.advice.model.Expression;
import io.clickhousex.advice.model.FunctionCall;
import io.clickhousex.advice.model.Join;
import io.clickhousex.advice.model.Lambda;
import io.clickhousex.advice.model.Relation;
import io.clickhousex.advice.model.Select;
import io.clickhousex.advice.model.SortKey;
import io.clickhousex.advice.model.SqlFragment;
import io.clickhousex.advice.model.Subquery;
import io.clickhousex.advice.model.TableScan;
import io.clickhousex.advice.model.Union;
import io.clickhousex.advice.model.ViewScan;
import io.clickhousex.advice.model.WindowSpec;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.UnrunSubqueries;
import io.clickhousex.sql.lex.DataType;
import io.clickhousex.sql.lex.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;

/** Reads the text of one query tree into the model. The text is not stable, so no other class knows its words. */
final class TreeReader {
    /** What the tree of a query shares with the trees of its views. */
    interface Context {
        int nextId();

        Optional<ViewScan> view(int id, TableName name);

        /** The tree does not quote names, so a dot may be part of one. */
        TableName tableName(String dotted);
    }

    private final Context context;
    private final Map<String, Integer> ids = new HashMap<>();
    private final Map<String, DataType> types = new HashMap<>();

    TreeReader(Context context) {
        this.context = context;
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
                        .reduce((left, right) -> new Join(context.nextId(), "CROSS", "", left, right, List.of()))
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
        List<TreeNode> projection = node.under("PROJECTION");
        List<TreeNode> lines =
                node.heading("PROJECTION COLUMNS").map(TreeNode::children).orElse(List.of());
        List<String> names = IntStream.range(0, lines.size())
                .mapToObj(i -> columnName(lines.get(i).line(), projection.get(i)))
                .toList();
        List<List<Expression>> sets = node.get("group_by_type").equals("grouping_sets")
                ? node.heading("GROUP BY").orElseThrow().children().get(0).children().stream()
                        .map(set -> expressions(set.items()))
                        .toList()
                : List.of(expressions(node.under("GROUP BY")));
        boolean isWhole = !node.isSet("is_limit_with_ties")
                && node.under("ORDER BY").stream()
                        .noneMatch(sort ->
                                sort.isSet("with_fill") || !sort.get("collator").isEmpty());
        return new Select(
                id(node),
                names,
                expressions(projection),
                node.isSet("is_distinct"),
                relation(node.under("JOIN TREE").get(0)),
                conditions(node.under("PREWHERE")),
                conditions(node.under("WHERE")),
                new Select.Grouping(node.get("group_by_type").replace('_', ' ').toUpperCase(Locale.ROOT), sets),
                conditions(node.under("HAVING")),
                conditions(node.under("QUALIFY")),
                order(node),
                new Select.Limit(
                        one(node, "LIMIT BY LIMIT"), one(node, "LIMIT BY OFFSET"), expressions(node.under("LIMIT BY"))),
                new Select.Limit(one(node, "LIMIT"), one(node, "OFFSET"), List.of()),
                node.children().stream()
                        .map(TreeNode::line)
                        .filter(line -> line.startsWith("SETTINGS "))
                        .findFirst()
                        .orElse(""),
                isWhole);
    }

    /** The line is the name, a space and the type, and either may hold spaces. */
    private static String columnName(String line, TreeNode value) {
        String type = " " + typeName(value);
        return line.endsWith(type) ? Strings.CS.removeEnd(line, type) : StringUtils.substringBeforeLast(line, " ");
    }

    private Relation table(TreeNode node) {
        TableName name =
                context.tableName(node.rest("table_name").replaceFirst(", (final|temporary_table_name): .*", ""));
        // The tree does not say what a recursive CTE's own name stands for.
        boolean isWhole = isUnsampled(node) && !name.database().startsWith("_temporary");
        return context.view(id(node), name)
                .<Relation>map(view -> view)
                .orElseGet(() -> new TableScan(id(node), name, Optional.empty(), node.isSet("final"), isWhole));
    }

    private TableScan tableFunction(TreeNode node) {
        String name = node.get("table_function_name");
        FunctionCall call = FunctionCall.plain(name).withArguments(expressions(node.under("ARGUMENTS")));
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
                        .withArguments(expressions(key.items())));
            } else {
                conditions.addAll(conditions(List.of(key)));
            }
        }
        return new Join(
                id(node),
                node.get("kind").replace("COMMA", "CROSS"),
                strictness,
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
                        .map(element -> expression(element.items().get(0)))
                        .toList());
    }

    private List<Expression> conditions(List<TreeNode> nodes) {
        return expressions(nodes).stream().flatMap(Expression::conjuncts).toList();
    }

    private Optional<Expression> one(TreeNode node, String heading) {
        return node.under(heading).stream().findFirst().map(this::expression);
    }

    private List<Expression> expressions(List<TreeNode> nodes) {
        return nodes.stream().map(this::expression).toList();
    }

    private Expression expression(TreeNode node) {
        return switch (node.kind()) {
            case "COLUMN" -> column(node);
            case "CONSTANT" -> constant(node);
            case "FUNCTION" ->
                new FunctionCall(
                        node.get("function_name"),
                        expressions(node.under("PARAMETERS")),
                        expressions(node.under("ARGUMENTS")),
                        node.get("function_type").equals("aggregate"),
                        node.under("WINDOW").stream().findFirst().map(this::window),
                        type(node));
            case "LAMBDA" ->
                new Lambda(
                        expressions(node.under("ARGUMENTS")),
                        expression(node.under("EXPRESSION").get(0)));
            // A table function's bare argument, which means the same in quotes.
            case "IDENTIFIER" -> SqlFragment.text(node.rest("identifier"));
            default -> new Subquery(relation(node), Expression.UNKNOWN_TYPE);
        };
    }

    private Expression column(TreeNode node) {
        List<Expression> definition = expressions(node.items());
        // Older servers give a column of USING as the list of its sides.
        return definition.size() > 1
                ? definition.get(0)
                : new ColumnRef(
                        node.get("column_name", "result_type"),
                        type(node),
                        id(StringUtils.substringAfterLast(node.line(), "source_id: ")),
                        definition.stream().findFirst());
    }

    /** What is computed from a subquery was folded on a stand-in for its value, so it is unfolded again. */
    private Expression constant(TreeNode node) {
        Optional<Expression> folded = one(node, "EXPRESSION");
        if (folded.isPresent()
                && folded.get().walk().anyMatch(part -> part instanceof Subquery || part instanceof ColumnRef)) {
            Expression value = folded.get().calls("_CAST") && folded.get().argument(0) instanceof Subquery
                    ? folded.get().argument(0)
                    : folded.get();
            return value instanceof Subquery subquery ? new Subquery(subquery.relation(), type(node)) : value;
        }
        return Constant.of(node.get("constant_value", "constant_value_type"), type(node), folded);
    }

    private WindowSpec window(TreeNode node) {
        String frame = node.get("frame_type") + " BETWEEN " + bound(node, "BEGIN") + " AND " + bound(node, "END");
        boolean isDefault = frame.equals("RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW")
                || node.get("frame_type").isEmpty();
        return new WindowSpec(expressions(node.under("PARTITION BY")), order(node), isDefault ? "" : frame);
    }

    private String bound(TreeNode window, String side) {
        String words = window.get("frame_" + side.toLowerCase(Locale.ROOT) + "_type")
                .toUpperCase(Locale.ROOT)
                .replace("CURRENT", "CURRENT ROW");
        return one(window, "FRAME " + side + " OFFSET")
                .map(offset -> words.replace("OFFSET", ((Constant) offset).literal()))
                .orElse(words);
    }

    private List<SortKey> order(TreeNode node) {
        return node.under("ORDER BY").stream()
                .map(sort -> {
                    String direction = sort.get("sort_direction");
                    return new SortKey(
                            expression(sort.items().get(0)),
                            direction.equals("DESCENDING"),
                            !List.of("", direction).contains(sort.get("nulls_sort_direction")));
                })
                .toList();
    }

    private static String typeName(TreeNode node) {
        return node.kind().equals("CONSTANT") ? node.rest("constant_value_type") : node.get("result_type", "source_id");
    }

    private DataType type(TreeNode node) {
        return types.computeIfAbsent(typeName(node), DataType::of);
    }

    private int id(TreeNode node) {
        return id(node.id());
    }

    private int id(String inText) {
        return ids.computeIfAbsent(inText, unused -> context.nextId());
    }
}
