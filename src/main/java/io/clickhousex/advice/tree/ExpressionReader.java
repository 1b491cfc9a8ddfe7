package io.clickhousex.advice.tree;

import io.clickhousex.advice.model.ColumnRef;
import io.clickhousex.advice.model.Constant;
import io.clickhousex.advice.model.Expression;
import io.clickhousex.advice.model.FunctionCall;
import io.clickhousex.advice.model.Lambda;
import io.clickhousex.advice.model.SortKey;
import io.clickhousex.advice.model.SqlFragment;
import io.clickhousex.advice.model.Subquery;
import io.clickhousex.advice.model.WindowSpec;
import io.clickhousex.sql.lex.DataType;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;

/** The half of {@link TreeReader} that reads expressions. */
final class ExpressionReader {
    private final TreeReader relations;
    private final Map<String, DataType> types = new HashMap<>();

    ExpressionReader(TreeReader relations) {
        this.relations = relations;
    }

    List<Expression> conditions(List<TreeNode> nodes) {
        return expressions(nodes).stream().flatMap(Expression::conjuncts).toList();
    }

    Optional<Expression> one(TreeNode node, String heading) {
        return node.under(heading).stream().findFirst().map(this::expression);
    }

    List<Expression> expressions(List<TreeNode> nodes) {
        return nodes.stream().map(this::expression).toList();
    }

    Expression expression(TreeNode node) {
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
            default -> new Subquery(relations.relation(node), Expression.UNKNOWN_TYPE);
        };
    }

    private Expression column(TreeNode node) {
        List<Expression> definition = expressions(node.items());
        String name = node.get("column_name", "result_type");
        String source = StringUtils.substringAfterLast(node.line(), "source_id: ");
        // Older servers give a column of USING as the list of its sides.
        return definition.size() > 1
                ? definition.get(0)
                : new ColumnRef(
                        name,
                        type(node),
                        relations.id(source),
                        relations.qualifier(source, name),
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

    List<SortKey> order(TreeNode node) {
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

    static String typeName(TreeNode node) {
        return node.kind().equals("CONSTANT") ? node.rest("constant_value_type") : node.get("result_type", "source_id");
    }

    private DataType type(TreeNode node) {
        return types.computeIfAbsent(typeName(node), DataType::of);
    }
}
