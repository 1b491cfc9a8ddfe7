package io.clickhousex.context;

import static java.util.stream.Collectors.joining;

import io.clickhousex.catalog.Catalog;
import io.clickhousex.catalog.CatalogRow;
import io.clickhousex.catalog.TableInfo;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.transport.ConnectionFailure;
import io.clickhousex.clickhouse.transport.QueryFailure;
import io.clickhousex.config.setting.NameRules;
import io.clickhousex.context.folder.ContextSection;
import io.clickhousex.context.folder.SourceLine;
import io.clickhousex.context.search.TopicPassage;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.TableName;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The table {@code AGENTS.ROOT} as one login finds it. It is read when a tool needs it, and then remembered for that login like the catalogue.
 *
 * @param gap what was not read, and why
 */
record AgentsRootTable(List<ContextSection> sections, Optional<String> gap) {
    static final AgentsRootTable ABSENT = new AgentsRootTable(List.of(), Optional.empty());

    private static final List<TableName> NAMES = List.of(
            new TableName("AGENTS", "ROOT"),
            new TableName("agents", "root"),
            new TableName("AGENTS", "root"),
            new TableName("agents", "ROOT"));
    private static final int MAX_ROWS = 1_000;
    private static final int MAX_CELL_CHARS = 20_000;

    /** The files can answer without the database. */
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    static AgentsRootTable of(GatewayCall call) {
        return call.cache().recall(List.of("agents root"), () -> {
            try (GatewayCall brief = call.forExactly(PATIENCE)) {
                return NAMES.stream()
                        .flatMap(name -> new Catalog(brief).table(name).stream())
                        .findFirst()
                        .map(table -> read(brief, table))
                        .orElse(ABSENT);
            } catch (Catalog.Unreadable noGrant) {
                return ABSENT;
            } catch (UserException failure) {
                if (failure instanceof ConnectionFailure refused
                        && refused.kind() == ConnectionFailure.Kind.REJECTED
                        && call.profile().logsInAsCaller()) {
                    throw failure;
                }
                call.requireTime();
                return new AgentsRootTable(
                        List.of(),
                        Optional.of("AGENTS.ROOT, if it exists, was not read: the database "
                                + (failure instanceof QueryFailure ? "refused." : "did not answer.")));
            }
        });
    }

    /** Its columns are provider, key and content by convention. In any other table, the first column is the title. */
    private static AgentsRootTable read(GatewayCall call, TableInfo table) {
        List<String> columns =
                table.columns().stream().map(TableInfo.Column::name).toList();
        String cells = columns.stream()
                .map(name -> "ifNull(toString(" + SqlQuoting.identifier(name) + "), '')")
                .collect(joining(", ", "[", "]"));
        List<CatalogRow> rows = CatalogRow.all(
                call,
                "SELECT arrayMap(cell -> leftUTF8(cell, " + MAX_CELL_CHARS + "), " + cells + ") AS agents_cells FROM "
                        + table.name() + (table.engine().contains("Replacing") ? " FINAL" : "")
                        + " ORDER BY agents_cells LIMIT " + (MAX_ROWS + 1),
                Map.of());
        List<String> lower = columns.stream().map(NameRules::fold).toList();
        int key = lower.contains("key") ? lower.indexOf("key") : columns.size() > 1 ? 0 : -1;
        List<ContextSection> sections = new ArrayList<>();
        for (CatalogRow row : rows.subList(0, Math.min(rows.size(), MAX_ROWS))) {
            List<String> texts = row.texts("agents_cells");
            String title = key < 0 ? "AGENTS.ROOT" : texts.get(key);
            String provider = lower.contains("provider") ? texts.get(lower.indexOf("provider")) : "";
            String body = IntStream.range(0, texts.size())
                    .filter(i -> i != key
                            && !lower.get(i).equals("provider")
                            && (!lower.contains("content") || lower.get(i).equals("content")))
                    .mapToObj(texts::get)
                    .collect(joining("\n"));
            sections.add(new ContextSection(
                    TopicPassage.of(title, body.strip(), provider),
                    TableName.parse(title),
                    List.of(),
                    List.of(),
                    new SourceLine("AGENTS.ROOT", 0)));
        }
        return new AgentsRootTable(
                List.copyOf(sections),
                Optional.of("Only " + MAX_ROWS + " rows of AGENTS.ROOT were read.")
                        .filter(note -> rows.size() > MAX_ROWS));
    }
}
