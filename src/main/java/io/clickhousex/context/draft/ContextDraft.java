package io.clickhousex.context.draft;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.model.ColumnRef;
import io.clickhousex.advice.model.Select;
import io.clickhousex.advice.tree.QueryTree;
import io.clickhousex.catalog.Catalog;
import io.clickhousex.catalog.CatalogRow;
import io.clickhousex.catalog.CompactText;
import io.clickhousex.clickhouse.Gateway;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.transport.QueryFailure;
import io.clickhousex.context.folder.ContextFolder;
import io.clickhousex.context.folder.SavedQuery;
import io.clickhousex.context.folder.SavedQueryReader;
import io.clickhousex.context.folder.SourceLine;
import io.clickhousex.context.stale.TrialPlanner;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.Confirmation;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.TableName;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Writes a first README, a section for each table, and the most repeated queries. It overwrites nothing. */
public record ContextDraft(Gateway gateway, Path folder, Consumer<String> say) {
    private static final int MOST_TABLES = 100;
    private static final int MOST_QUERIES = 10;
    private static final int LEAST_RUNS = 3;

    /** The database is empty for all. */
    public void write(String database) throws IOException {
        List<CatalogRow> tables;
        try (GatewayCall call = gateway.beginVetted(CallContext.detached().with(say, Confirmation.UNAVAILABLE))) {
            tables = new Catalog(call).listings().tables(database);
        }
        if (tables.isEmpty()) {
            throw new UserException("The login sees no table, so there is nothing to draft.");
        }
        List<LoggedQuery> log = log(tables.stream().map(CatalogRow::table).toList());
        Map<TableName, TableHabits> habits = tables.stream()
                .map(CatalogRow::table)
                .collect(toMap(table -> table, table -> new TableHabits(gateway, table, log)));
        Function<CatalogRow, TableHabits> habitsOf = row -> Objects.requireNonNull(habits.get(row.table()));
        List<CatalogRow> inUse = tables.stream()
                .filter(row -> log.isEmpty() || habitsOf.apply(row).runs() > 0)
                .sorted(Comparator.comparingLong(row -> -habitsOf.apply(row).runs()))
                .toList();
        List<CatalogRow> chosen = inUse.stream().limit(MOST_TABLES).toList();
        create(
                folder.resolve("README.md"),
                "# Our data\n\nThe data is in "
                        + NoteText.some(chosen.stream()
                                .map(row -> escaped(row.table().database()))
                                .distinct()
                                .toList()) + ".\n");
        create(
                folder.resolve("tables.md"),
                chosen.stream()
                        .map(row -> section(row, habitsOf.apply(row)))
                        .collect(joining("\n", "# Tables\n\n", "")));
        if (chosen.size() < tables.size()) {
            say.accept("Left out " + CompactText.count(tables.size() - chosen.size(), "table")
                    + ", as unused or past the first " + MOST_TABLES + ".");
        }
        saveQueries(log);
        say.accept("Review the draft, add your definitions, and set the profile field context to " + folder + ".");
    }

    private List<LoggedQuery> log(List<TableName> tables) {
        try {
            return LoggedQuery.all(gateway, tables);
        } catch (QueryFailure unreadable) {
            say.accept("The query log was not read (" + CompactText.cause(unreadable)
                    + "), so the draft has no joins, rules or queries.");
            return List.of();
        }
    }

    private String section(CatalogRow row, TableHabits habits) {
        List<String> items = new ArrayList<>();
        try (GatewayCall call = gateway.beginVetted(CallContext.detached())) {
            new Catalog(call)
                    .listings().columns(row.table()).stream()
                            .filter(column -> !column.text("comment").isBlank())
                            .forEach(column -> items.add("Column " + code(SqlQuoting.name(column.text("name"))) + ": "
                                    + escaped(column.text("comment"))));
        }
        habits.joins()
                .forEach(join -> items.add(
                        "Joined on " + code(join.getKey()) + " in " + CompactText.count(join.getValue(), "run") + "."));
        habits.filters()
                .forEach(filter -> items.add(
                        "filter: " + code(filter) + " Nearly every logged query on this table has such a filter."));
        String facts = row.text("engine")
                + (row.has("rows") ? ", " + CompactText.rows(row.number("rows")) : "")
                + (habits.runs() > 0
                        ? ", read " + CompactText.count(habits.runs(), "time") + " in " + LoggedQuery.DAYS + " days. "
                        : ". ");
        return "## " + row.table() + "\n\n" + (facts + escaped(row.text("remark"))).strip() + "\n"
                + (items.isEmpty() ? "" : items.stream().collect(joining("\n- ", "\n- ", "\n")));
    }

    /** Only those that can still be planned with their parameters. */
    private void saveQueries(List<LoggedQuery> log) throws IOException {
        Set<String> names = new HashSet<>();
        Set<String> texts = new HashSet<>();
        for (LoggedQuery query : log) {
            if (query.runs() < LEAST_RUNS || names.size() == MOST_QUERIES) {
                break;
            }
            LiteralRemover remover = new LiteralRemover(query);
            String tables = query.tables().stream()
                    .map(table -> table.name().toString())
                    .collect(joining(", "));
            String file = Stream.concat(
                                    Stream.of("Reads " + CompactText.prose(tables, 200) + ". It ran " + query.runs()
                                            + " times in " + LoggedQuery.DAYS + " days."),
                                    remover.help().stream())
                            .map(line -> "-- " + line + "\n")
                            .collect(joining())
                    + remover.sql() + "\n";
            Optional<SavedQuery> saved =
                    new SavedQueryReader(true, warning -> {}).ofFile("draft", file, new SourceLine("draft", 1));
            if (saved.isPresent()
                    && texts.add(remover.sql())
                    && new TrialPlanner(gateway)
                            .plan(saved.get())
                            .filter(TrialPlanner.PlanFault::isCertain)
                            .isEmpty()) {
                String base = name(query);
                String name = base;
                for (int number = 2; !names.add(name); number++) {
                    name = base + "_" + number;
                }
                create(folder.resolve(ContextFolder.QUERIES).resolve(name + ".sql"), file);
            }
        }
    }

    /** Such as {@code rides_by_city}. */
    private static String name(LoggedQuery query) {
        String keys = query.tree().map(QueryTree::root).filter(Select.class::isInstance).stream()
                .flatMap(root -> ((Select) root).grouping().keys().stream())
                .flatMap(key -> key.find(ColumnRef.class))
                .map(ColumnRef::name)
                .distinct()
                .limit(2)
                .collect(joining("_"));
        return StringUtils.left(
                (query.tables().get(0).name().name() + (keys.isEmpty() ? "_query" : "_by_" + keys))
                        .replaceAll("\\W", "_"),
                60);
    }

    private void create(Path file, String text) throws IOException {
        try {
            Files.createDirectories(Objects.requireNonNull(file.toAbsolutePath().getParent()));
        } catch (IOException blocked) {
            throw new UserException("The folder of " + file + " cannot be made. Name another.");
        }
        try {
            Files.writeString(file, text, StandardOpenOption.CREATE_NEW);
            say.accept("Wrote " + file);
        } catch (FileAlreadyExistsException present) {
            say.accept("Kept " + file + ", which exists already.");
        } catch (AccessDeniedException closed) {
            throw new UserException("This account may not write " + file + ".");
        }
    }

    private static String code(String sql) {
        return sql.contains("`") ? "`` " + sql + " ``" : "`" + sql + "`";
    }

    /** Text from the database stays text: it can open no heading, rule or code span. */
    private static String escaped(String text) {
        return CompactText.prose(text, 500).replaceAll("[\\\\`<]", "\\\\$0");
    }
}
