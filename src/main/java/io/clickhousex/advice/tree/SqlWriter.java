package io.clickhousex.advice.tree;

import static java.util.stream.Collectors.joining;

import io.clickhousex.advice.model.ArrayJoin;
import io.clickhousex.advice.model.ColumnRef;
import io.clickhousex.advice.model.Constant;
import io.clickhousex.advice.model.Expression;
import io.clickhousex.advice.model.FunctionCall;
import io.clickhousex.advice.model.Join;
import io.clickhousex.advice.model.Lambda;
import io.clickhousex.advice.model.Relation;
import io.clickhousex.advice.model.Select;
import io.clickhousex.advice.model.SqlFragment;
import io.clickhousex.advice.model.Subquery;
import io.clickhousex.advice.model.TableScan;
import io.clickhousex.advice.model.Union;
import io.clickhousex.advice.model.ViewScan;
import io.clickhousex.catalog.DistributedTable;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes parts of a query tree back as SQL, for one probe. Each source is named after its id, so nothing is ambiguous. */
public final class SqlWriter {
    private static final String ROW_ID = "_row_";

    private final QueryTree tree;
    private final ClauseWriter clauses = new ClauseWriter(this);
    private final Map<Expression, Expression> replacements = new HashMap<>();
    private final Set<Integer> finals = new HashSet<>();
    private final Set<Integer> numbered = new HashSet<>();
    private final Set<Integer> lifted = new LinkedHashSet<>();
    private final List<TableScan> written = new ArrayList<>();
    private final Set<String> settings = new LinkedHashSet<>();

    private boolean repeatsSubqueries = true;
    private boolean leftOutCondition;

    public SqlWriter(QueryTree tree) {
        this.tree = tree;
    }

    /** For a slow query, whose time may lie in its scalar and IN subqueries. */
    public SqlWriter withoutSubqueries() {
        repeatsSubqueries = false;
        return this;
    }

    /** Whether some FROM was written with fewer conditions than its select has, because of a subquery. */
    public boolean leftOutCondition() {
        return leftOutCondition;
    }

    public SqlWriter replacing(Expression part, Expression other) {
        replacements.put(part, other);
        return this;
    }

    public SqlWriter withFinal(TableScan table) {
        finals.add(table.id());
        return this;
    }

    /** A column that tells the rows of a source apart after a join, and is 0 where an outer join found none. Ask for it before writing the FROM. */
    public String rowId(Relation source) {
        numbered.add(source.id());
        return ROW_ID + source.id();
    }

    /** The same, passed up through the subqueries around the source, which must not aggregate. */
    public String liftedRowId(Relation source) {
        lifted.add(source.id());
        return rowId(source);
    }

    /** Each read that has been written. */
    public List<TableScan> tables() {
        return written;
    }

    /** The SETTINGS that the reads of files need, to end the probe with. */
    public String settingsClause() {
        return settings.isEmpty() ? "" : " SETTINGS " + String.join(", ", settings);
    }

    /** FROM and WHERE: the rows that a select goes on to group or show. */
    public String rows(Select select) {
        return rowsBefore(select, List.of());
    }

    /** The same without the conditions that use any of these. If a join's condition uses the first, its source alone. */
    public String rowsBefore(Select select, List<? extends Expression> parts) {
        Predicate<Expression> uses = condition -> parts.stream().anyMatch(condition::contains);
        return parts.stream()
                .findFirst()
                .flatMap(tree::onlySource)
                .filter(source -> select.from()
                        .joins()
                        .filter(Join.class::isInstance)
                        .flatMap(join -> join.expressions().stream())
                        .anyMatch(uses))
                .map(source -> rowsOf(source, List.of()))
                .orElseGet(() -> {
                    List<Expression> kept = select.ownFilters().stream()
                            .filter(condition -> repeatsSubqueries
                                    || condition.find(Subquery.class).findAny().isEmpty())
                            .toList();
                    leftOutCondition |= kept.size() < select.filters().size();
                    return rowsOf(
                            select.from(), kept.stream().filter(uses.negate()).toList());
                });
    }

    /** The same for any relation, outside its select. */
    public String rowsOf(Relation source, List<Expression> conditions) {
        settings.addAll(tree.settingsAround(source));
        return "FROM " + from(source) + clauses.clause(" WHERE ", conditions, " AND ");
    }

    /** A select or a union, whose columns are named c0, c1 and so on. */
    public String query(Relation relation) {
        if (relation instanceof Select select) {
            return select(select);
        }
        if (relation instanceof Union union) {
            return union.inputs().stream()
                    .map(branch -> "(" + query(branch) + ")")
                    .collect(joining(" " + union.operator() + " "));
        }
        require(relation instanceof ViewScan view && view.isWhole());
        return query(relation.inputs().get(0));
    }

    public String list(List<Expression> expressions) {
        return clauses.clause("", expressions, ", ");
    }

    public String of(Expression expression) {
        Expression other = replacements.remove(expression);
        if (other != null) {
            // The replacement may hold what it replaces.
            String sql = of(other);
            replacements.put(expression, other);
            return sql;
        }
        if (expression instanceof ColumnRef column) {
            return column(column);
        }
        if (expression instanceof Constant constant) {
            return constant.folded()
                    .map(this::of)
                    .orElse(constant.type().is("Bool") ? "toBool(" + constant.literal() + ")" : constant.literal());
        }
        if (expression instanceof FunctionCall call) {
            return SqlQuoting.name(tree.shards().global(call).function())
                    + (call.parameters().isEmpty() ? "" : "(" + list(call.parameters()) + ")") + "("
                    + list(call.arguments()) + ")"
                    + call.window().map(clauses::window).orElse("");
        }
        if (expression instanceof Lambda lambda) {
            return "(" + list(lambda.parameters()) + ") -> " + of(lambda.body());
        }
        if (expression instanceof Subquery subquery) {
            require(repeatsSubqueries);
            return subquery.relation() instanceof TableScan table
                    ? table(table)
                    : "(" + query(subquery.relation()) + ")";
        }
        return "("
                + ((SqlFragment) expression)
                        .template()
                        .formatted(expression.arguments().stream().map(this::of).toArray())
                + ")";
    }

    private String column(ColumnRef column) {
        Relation source = tree.sourceOf(column).orElse(null);
        if (source == null || source instanceof ArrayJoin) {
            return element(column.source(), column.name());
        }
        int index = source.columnNames().indexOf(column.name());
        require(index >= 0 || source instanceof TableScan);
        return "t" + source.id() + "." + (index < 0 ? SqlQuoting.identifier(column.name()) : "c" + index);
    }

    private static String element(int source, String name) {
        return SqlQuoting.identifier("t" + source + " " + name);
    }

    private String select(Select select) {
        require(select.isWhole());
        Stream<String> values = IntStream.range(0, select.projection().size())
                .mapToObj(i -> of(select.projection().get(i)) + " AS c" + i);
        Stream<String> rowIds = lifted.stream()
                .filter(source -> select.from().walk().anyMatch(inner -> inner.id() == source))
                .map(source -> ROW_ID + source);
        return "SELECT " + (select.isDistinct() ? "DISTINCT " : "")
                + Stream.concat(values, rowIds).collect(joining(", ")) + " " + rowsOf(select.from(), select.filters())
                + clauses.grouping(select.grouping()) + clauses.clause(" HAVING ", select.having(), " AND ")
                + clauses.clause(" QUALIFY ", select.qualify(), " AND ")
                + clauses.order(select.order()) + clauses.limit(select.limitBy()) + clauses.limit(select.limit());
    }

    private String from(Relation relation) {
        if (relation instanceof Join join) {
            // A check changes what a query makes of its joined rows, never which rows are joined.
            Map<Expression, Expression> columns = new HashMap<>(replacements);
            Relation first = ShardedReads.first(join);
            if (join.keepsRight() && first instanceof TableScan && tree.shards().reachesShards(first)) {
                // Each shard would add the rows that it alone cannot match. A subquery has the join made once.
                numbered.add(first.id());
            }
            String sides = from(join.left())
                    + (join.isGlobal() || tree.shards().reachesShards(join.right()) ? " GLOBAL " : " ")
                    + join.strictness() + " " + join.kind() + " JOIN " + from(join.right());
            replacements.keySet().removeIf(ColumnRef.class::isInstance);
            String conditions = clauses.clause(" ON ", join.expressions(), " AND ");
            replacements.putAll(columns);
            return sides + conditions;
        }
        if (relation instanceof ArrayJoin join) {
            return from(join.input()) + (join.isLeft() ? " LEFT" : "") + " ARRAY JOIN "
                    + IntStream.range(0, join.names().size())
                            .mapToObj(i -> of(join.expressions().get(i)) + " AS "
                                    + element(join.id(), join.names().get(i)))
                            .collect(joining(", "));
        }
        String alias = " AS t" + relation.id();
        String source = relation instanceof TableScan table
                ? table(table) + alias + (table.isFinal() || finals.contains(table.id()) ? " FINAL" : "")
                : "(" + query(relation) + ")" + alias;
        return numbered.contains(relation.id())
                ? "(SELECT " + usedColumns(relation) + tree.rowIdentity(relation) + " AS " + rowId(relation) + " FROM "
                        + source + ")" + alias
                : source;
    }

    /** A star would leave out materialised columns and subcolumns. */
    private String usedColumns(Relation source) {
        if (!(source instanceof TableScan)) {
            return "*, ";
        }
        return tree.columnsUsedOf(source)
                .map(column -> column(column) + " AS " + SqlQuoting.identifier(column.name()) + ", ")
                .distinct()
                .collect(joining());
    }

    private String table(TableScan table) {
        require(table.isWhole());
        written.add(table);
        TableName name =
                tree.shards().together(table).map(DistributedTable::name).orElse(table.name());
        return table.call()
                .map(this::of)
                .orElse((name.database().isEmpty() ? "" : SqlQuoting.identifier(name.database()) + ".")
                        + SqlQuoting.identifier(name.name()));
    }

    private static void require(boolean canBeWritten) {
        if (!canBeWritten) {
            throw new UserException("This part of the query cannot be repeated.");
        }
    }
}
