package io.clickhousex.advice.check.stale;

import io.clickhousex.advice.BestEffort;
import io.clickhousex.advice.tree.TreeNode;
import io.clickhousex.sql.DdlReader;
import io.clickhousex.sql.Guard;
import io.clickhousex.sql.ReadStatement;
import io.clickhousex.sql.TableReferences;
import io.clickhousex.sql.lex.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Follows the tables of one query through views and forwarding engines to those that keep outdated rows. */
final class SourceResolver {
    private final EngineLookup catalogue;

    /** By {@code database.table}, as the query tree spells it. */
    private final Map<String, List<StaleSource>> followed = new HashMap<>();

    private final Set<String> unchecked = new LinkedHashSet<>();
    private final Set<String> unseen = new LinkedHashSet<>();

    SourceResolver(EngineLookup catalogue) {
        this.catalogue = catalogue;
    }

    /** Tables that keep outdated rows, read without FINAL by a select that could not be analysed. */
    Set<String> unchecked() {
        return unchecked;
    }

    /** Tables that are read on the login's behalf, but are not in its catalogue. */
    Set<String> unseen() {
        return unseen;
    }

    /** The select's tree, which is asked for only if the select may reach outdated rows. */
    Optional<TreeNode> treeOf(ReadStatement select) {
        return treeOf(select, false);
    }

    private Optional<TreeNode> treeOf(ReadStatement select, boolean ofView) {
        TableReferences mentions = TableReferences.in(select);
        List<StaleSource> withoutFinal = follow(mentions.withoutFinal(), ofView);
        // What lies unseen behind a table that has FINAL needs no note.
        Set<String> worthNoting = Set.copyOf(unseen);
        List<StaleSource> sources = follow(mentions.tables(), false);
        unseen.retainAll(worthNoting);
        if (sources.isEmpty() && !mentions.indirect()) {
            return Optional.empty();
        }
        Optional<TreeNode> tree = BestEffort.quietly(() -> Optional.of(catalogue.tree(select)));
        if (tree.isEmpty()) {
            for (StaleSource source : withoutFinal) {
                if (source instanceof StaleSource.Versioned table) {
                    unchecked.add(table.name().toString());
                }
            }
        }
        return tree;
    }

    /** For a table or table function of a tree that {@link #treeOf} gave. */
    List<StaleSource> of(TreeNode table) {
        if (table.kind().equals("TABLE")) {
            return followed.getOrDefault(nameOf(table), List.of());
        }
        List<List<String>> arguments =
                table.under("ARGUMENTS").stream().map(SourceResolver::words).toList();
        return switch (table.get("table_function_name").toLowerCase(Locale.ROOT)) {
            case "merge" -> follow(merged(arguments, ""), false);
            case "cluster", "clusterallreplicas" -> follow(clustered(arguments), false);
            default -> List.of();
        };
    }

    static String nameOf(TreeNode table) {
        return table.kind().equals("TABLE")
                ? table.get("table_name", "final")
                : table.get("table_function_name") + "(…)";
    }

    private List<StaleSource> follow(List<TableName> names, boolean noteUnseen) {
        List<StaleSource> sources = new ArrayList<>();
        for (TableName name : names) {
            if (catalogue.isKnownPlain(name)) {
                continue;
            }
            Optional<EngineLookup.Entry> entry = catalogue.entry(name);
            if (entry.isPresent()) {
                sources.addAll(follow(entry.get()));
            } else if (noteUnseen && !name.database().isEmpty()) {
                unseen.add(name.toString());
            }
        }
        return sources;
    }

    private List<StaleSource> follow(EngineLookup.Entry table) {
        String name = table.name().toString();
        // Marked before it is followed, since Merge tables can read each other.
        List<StaleSource> sources = followed.putIfAbsent(name, List.of());
        if (sources == null) {
            sources = table.alwaysFinal() ? List.of() : behind(table);
            followed.put(name, sources);
        }
        return sources;
    }

    private List<StaleSource> behind(EngineLookup.Entry table) {
        String database = table.name().database();
        List<List<String>> arguments = DdlReader.engineArguments(table.engineFull());
        return switch (table.engine()) {
            case "View" -> view(table.sql());
            case "MaterializedView" ->
                follow(List.of(DdlReader.target(table.sql()).orElse(inner(table))), true);
            case "Merge" -> follow(merged(arguments, database), false);
            case "Distributed" -> follow(named(arguments.subList(1, arguments.size()), database), true);
            case "Buffer", "Alias" -> follow(named(arguments, database), true);
            default ->
                table.engine().matches(".*(Replacing|Collapsing)MergeTree")
                        ? List.of(StaleSource.Versioned.of(table))
                        : List.of();
        };
    }

    /** The guard has the last word on a view's text too, since analysis runs its scalar subqueries. */
    private List<StaleSource> view(String sql) {
        String alone = DdlReader.withDefaultParameters(DdlReader.withoutSettings(sql));
        return BestEffort.quietly(() -> Optional.of(Guard.select(alone, Map.of(), catalogue.visit())))
                .flatMap(select -> treeOf(select, true))
                .<List<StaleSource>>map(tree -> List.of(new StaleSource.View(tree)))
                .orElse(List.of());
    }

    private static TableName inner(EngineLookup.Entry view) {
        String name = view.uuid().matches("[0-]+") ? ".inner." + view.name().name() : ".inner_id." + view.uuid();
        return new TableName(view.name().database(), name);
    }

    private List<TableName> merged(List<List<String>> arguments, String home) {
        boolean pattern = arguments.size() > 1 && arguments.get(0).size() > 1;
        String database = arguments.size() > 1 ? last(arguments.get(0)) : "";
        return catalogue.matching(
                database.isEmpty() ? home : database, pattern, last(arguments.get(arguments.size() - 1)));
    }

    private static List<TableName> clustered(List<List<String>> arguments) {
        if (arguments.size() < 2) {
            return List.of();
        }
        String[] parts = last(arguments.get(1)).split("\\.", 2);
        return parts.length == 2
                ? List.of(new TableName(parts[0], parts[1]))
                : named(arguments.subList(1, arguments.size()), "");
    }

    /** From a database and a table, or a table alone. */
    private static List<TableName> named(List<List<String>> arguments, String home) {
        String database = arguments.size() > 1 ? last(arguments.get(0)) : "";
        String name = last(arguments.get(Math.min(1, arguments.size() - 1)));
        return name.isEmpty() ? List.of() : List.of(new TableName(database.isEmpty() ? home : database, name));
    }

    private static String last(List<String> words) {
        return words.isEmpty() ? "" : words.get(words.size() - 1);
    }

    /** An argument of a table function, in the form that an engine's has. */
    private static List<String> words(TreeNode argument) {
        String constant = argument.get("constant_value", "constant_value_type");
        if (constant.startsWith("'")) {
            return List.of(DdlReader.unquoted(constant));
        }
        if (argument.function().equals("REGEXP")) {
            return List.of("REGEXP", last(words(argument.items().get(0))));
        }
        return List.of(argument.get("identifier"));
    }
}
