package io.clickhousex.catalog;

import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.sql.lex.SqlQuoting;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A table's row in {@code system.tables}, and what only its DDL tells a login with narrow grants. */
public record TableDefinition(QualifiedName name, CatalogRow row) {
    /** Formatted DDL has one clause a line, and no line end inside a string or a name. */
    private static final String SELECT = """
            SELECT engine, total_rows, total_bytes, active_parts, comment, as_select, sorting_key, primary_key,
                partition_key, sampling_key, dependencies_database, dependencies_table,
                ifNull(formatQueryOrNull(create_table_query), '') AS ddl
            FROM system.tables WHERE database = {database:String} AND name = {table:String}""";

    private static final Pattern ENGINE = Pattern.compile("(?md)^ENGINE = (.*)$");
    private static final Pattern TTL = Pattern.compile("(?md)^TTL (.*)$");
    private static final Pattern INDEX = Pattern.compile("(?md)^    (?:INDEX )?((?<=INDEX ).*?|PROJECTION .*?),?$");
    private static final Pattern TARGET =
            Pattern.compile("CREATE MATERIALIZED VIEW %1$s\\.%1$s\\s(?:REFRESH [^(]*?\\s)?TO (?<target>%1$s\\.%1$s)"
                    .formatted(QualifiedName.PART));
    private static final Pattern SHARD =
            Pattern.compile("Distributed\\([^,]*, %1$s, %1$s".formatted("('(?:[^'\\\\]|\\\\.)*+')"));

    public static Optional<TableDefinition> of(GatewayCall visit, QualifiedName name) {
        return CatalogRow.all(visit, SELECT, name.parameters()).stream()
                .findFirst()
                .map(row -> new TableDefinition(name, row));
    }

    /** The table to which the materialized view of this DDL writes, unless it has one of its own. */
    public static Optional<QualifiedName> target(String ddl) {
        Matcher head = TARGET.matcher(ddl);
        return head.lookingAt() ? QualifiedName.parse(head.group("target")) : Optional.empty();
    }

    public String engine() {
        return row.text("engine");
    }

    /** The engine with its arguments. For a materialized view, that of its own table. */
    public String engineClause() {
        return clauses(ENGINE).stream().findFirst().orElse(engine());
    }

    public String ttl() {
        return String.join(", ", clauses(TTL));
    }

    public List<String> indexes() {
        return clauses(INDEX);
    }

    /** The table that holds the rows of a Distributed table or a materialized view. */
    public Optional<QualifiedName> storage() {
        Matcher shard = SHARD.matcher(engineClause());
        return shard.lookingAt()
                ? Optional.of(
                        new QualifiedName(SqlQuoting.unquoted(shard.group(1)), SqlQuoting.unquoted(shard.group(2))))
                : target(row.text("ddl"));
    }

    private List<String> clauses(Pattern pattern) {
        return pattern.matcher(row.text("ddl"))
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
