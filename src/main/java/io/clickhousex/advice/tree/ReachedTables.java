package io.clickhousex.advice.tree;

import io.clickhousex.catalog.Catalog;
import io.clickhousex.catalog.DistributedTable;
import io.clickhousex.catalog.TableInfo;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.InputTable;
import io.clickhousex.sql.TableReferences;
import io.clickhousex.sql.lex.TableName;
import io.clickhousex.sql.lex.Tokens;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The tables and views that a select reads, as far as its text and the catalogue tell without a query tree. */
public final class ReachedTables {
    private static final int MAX_TABLES = 200;

    private final Catalog catalog;
    private final List<TableName> inputs;
    private final List<Tokens> texts = new ArrayList<>();
    private final Map<TableName, Optional<TableInfo>> looked = new LinkedHashMap<>();
    private final Set<TableName> unseen = new LinkedHashSet<>();
    private final Set<String> functions = new HashSet<>();
    private final Set<TableName> withoutFinal = new LinkedHashSet<>();
    private Optional<UserException> fault = Optional.empty();

    public ReachedTables(Catalog catalog, Tokens select) {
        this(catalog, select, List.of());
    }

    /** An input counts as a table function, since the catalogue does not know it. */
    public ReachedTables(Catalog catalog, Tokens select, List<InputTable> inputs) {
        this.catalog = catalog;
        this.inputs =
                inputs.stream().map(input -> new TableName("", input.name())).toList();
        try {
            follow(select, false);
        } catch (UserException refusedOrLate) {
            fault = Optional.of(refusedOrLate);
        }
    }

    /** The select, and then that of each view. */
    public List<Tokens> texts() {
        return texts;
    }

    /** Those that the select or one of its views names. */
    public List<TableInfo> tables() {
        return looked.values().stream().flatMap(Optional::stream).toList();
    }

    public Optional<TableInfo> table(TableName name) {
        return tables().stream().filter(table -> table.name().equals(name)).findFirst();
    }

    /** Empty if the login cannot see it. */
    Optional<TableInfo> behind(DistributedTable table) {
        return catalog.table(table.local());
    }

    /** Whether some of them are Distributed, or a table function reads a cluster. */
    public boolean readsShards() {
        return readsClusterFunction()
                || tables().stream().anyMatch(table -> table.engine().equals("Distributed"));
    }

    public boolean readsClusterFunction() {
        return functions.stream().anyMatch(function -> function.startsWith("cluster"));
    }

    /** Those of them that stand somewhere with no FINAL of their own. */
    public List<TableInfo> withoutFinal() {
        return withoutFinal.stream()
                .flatMap(name -> looked.getOrDefault(name, Optional.empty()).stream())
                .toList();
    }

    /** Tables that a view reads without FINAL on the login's behalf, but that are not in its catalogue. */
    public Set<TableName> unseen() {
        return unseen;
    }

    /** The table functions, in lower case. */
    public Set<String> functions() {
        return functions;
    }

    /** Why the catalogue did not tell all. */
    public Optional<UserException> fault() {
        return fault;
    }

    private void follow(Tokens select, boolean ofView) {
        texts.add(select);
        TableReferences references = TableReferences.in(select);
        functions.addAll(references.functions());
        withoutFinal.addAll(references.withoutFinal());
        for (TableName name : references.tables()) {
            if (inputs.contains(name)) {
                functions.add("input");
                continue;
            }
            if (looked.containsKey(name) || isSystem(name)) {
                continue;
            }
            if (looked.size() == MAX_TABLES) {
                throw new UserException("The query reads over " + MAX_TABLES + " tables.");
            }
            Optional<TableInfo> table = catalog.table(name);
            looked.put(name, table);
            if (table.isEmpty()
                    && ofView
                    && !name.database().isEmpty()
                    && references.withoutFinal().contains(name)) {
                unseen.add(name);
            }
            table.flatMap(TableInfo::viewSelect).ifPresent(sql -> follow(Tokens.of(sql, Map.of()), true));
        }
    }

    private boolean isSystem(TableName table) {
        String database = table.database().isEmpty() ? catalog.call().database().orElse("") : table.database();
        return database.equals("system") || database.equalsIgnoreCase("information_schema");
    }
}
