package io.clickhousex.catalog;

import io.clickhousex.sql.DdlReader;
import io.clickhousex.sql.lex.TableName;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/** What {@code system.tables} and {@code system.columns} say of one table. */
public record TableInfo(CatalogRow row) {
    /** A column, and the keys that use it. */
    public record Column(String name, String type, boolean inSortingKey, boolean inPartitionKey) {}

    public TableName name() {
        return row.table();
    }

    public String engine() {
        return row.text("engine");
    }

    /** Empty for an engine that does not count its rows. */
    public OptionalLong rows() {
        return row.has("total_rows") ? OptionalLong.of(row.number("total_rows")) : OptionalLong.empty();
    }

    public List<Column> columns() {
        return row.json()
                .path("columns")
                .valueStream()
                .map(column -> new Column(
                        column.path(0).asText(),
                        column.path(1).asText(),
                        column.path(2).asInt() == 1,
                        column.path(3).asInt() == 1))
                .toList();
    }

    /** Empty unless this is a plain view. */
    public Optional<String> viewSelect() {
        return engine().equals("View") ? Optional.of(row.text("as_select")) : Optional.empty();
    }

    /** What a view of any kind, or a dictionary, reads. */
    public Optional<String> select() {
        return engine().equals("Dictionary")
                ? DdlReader.dictionarySelect(ddl(), name().database())
                : Optional.of(row.text("as_select")).filter(select -> engine().endsWith("View") && !select.isEmpty());
    }

    /** The materialised views that an insert sets off. */
    public List<TableName> triggeredViews() {
        List<String> databases = row.texts("dependencies_database");
        List<String> tables = row.texts("dependencies_table");
        return IntStream.range(0, tables.size())
                .mapToObj(i -> new TableName(databases.get(i), tables.get(i)))
                .toList();
    }

    /** Whether the login reads every table as if with FINAL. */
    public boolean isAlwaysFinal() {
        return row.number("always_final") == 1;
    }

    /** Empty if the login may not see it. */
    public String ddl() {
        return row.text("create_table_query");
    }

    /** The engine with its arguments. For a materialised view, that of its own table. */
    public String engineClause() {
        return DdlReader.engine(ddl()).orElse(engine());
    }

    public List<List<String>> engineArguments() {
        return DdlReader.engineArguments(row.text("engine_full"));
    }

    /** Empty for any other engine. */
    public Optional<DistributedTable> asDistributed() {
        return engine().equals("Distributed") ? DistributedTable.of(name(), row.text("engine_full")) : Optional.empty();
    }

    /** The Distributed tables that read this one on each of their shards. */
    public List<DistributedTable> fronts() {
        return DistributedTable.over(row);
    }

    /** The table that holds the rows of a Distributed table, or of a materialised view with TO. */
    public Optional<TableName> storage() {
        return switch (engine()) {
            case "Distributed" -> asDistributed().map(DistributedTable::local);
            case "MaterializedView" -> DdlReader.target(ddl());
            default -> Optional.empty();
        };
    }

    /** From the arguments of an engine or a table function that give a database and a table, or a table alone. */
    static Optional<TableName> named(List<List<String>> arguments, String home) {
        String database = arguments.size() > 1 ? last(arguments.get(0)) : "";
        return arguments.stream()
                .skip(arguments.size() > 1 ? 1 : 0)
                .findFirst()
                .map(TableInfo::last)
                .filter(name -> !name.isEmpty())
                .map(name -> new TableName(database.isEmpty() ? home : database, name));
    }

    static String last(List<String> words) {
        return words.isEmpty() ? "" : words.get(words.size() - 1);
    }
}
