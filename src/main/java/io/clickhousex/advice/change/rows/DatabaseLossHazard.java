package io.clickhousex.advice.change.rows;

import static io.clickhousex.advice.change.ChangeFinding.figure;
import static java.util.stream.Collectors.joining;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.change.ChangeFinding;
import io.clickhousex.advice.change.ChangeHazard;
import io.clickhousex.advice.change.ChangeProbe;
import io.clickhousex.catalog.CatalogRow;
import io.clickhousex.catalog.CompactText;
import io.clickhousex.sql.change.Change;
import io.clickhousex.sql.lex.SqlQuoting;
import java.util.List;
import java.util.stream.Stream;

/** The rows of all tables in a database that is dropped or emptied. */
public final class DatabaseLossHazard implements ChangeHazard<Change.DatabaseRemoval> {

    @Override
    public Class<Change.DatabaseRemoval> kind() {
        return Change.DatabaseRemoval.class;
    }

    @Override
    public String subject(Change.DatabaseRemoval change) {
        return "the rows that " + change.verb() + " removes";
    }

    @Override
    public Stream<ChangeFinding> inspect(Change.DatabaseRemoval change, ChangeProbe probe) {
        if (!change.fate().losesRows()) {
            return Stream.empty();
        }
        String database = change.target().table().name();
        List<CatalogRow> tables = probe.catalog().listings().tables(database);
        boolean isShard = tables.stream().anyMatch(table -> table.text("engine").equals("Distributed"));
        List<String> reached =
                matching(tables.stream().map(table -> table.text("table")).toList(), change.pattern(), probe);
        List<CatalogRow> filled = tables.stream()
                .filter(table -> reached.contains(table.text("table")))
                .filter(table ->
                        table.number("rows") > 0 && !table.text("engine").matches("Merge|Dictionary|Alias|Buffer"))
                .toList();
        change.target().cluster().ifPresent(cluster -> probe.didNotSee("the rows on other shards"));
        return filled.isEmpty()
                ? Stream.empty()
                : Stream.of(ChangeFinding.harm("%s removes %s%s rows of %s, %s, in %s."
                        .formatted(
                                change.verb(),
                                change.pattern().isEmpty() ? "all " : "",
                                figure(filled.stream()
                                        .mapToLong(table -> table.number("rows"))
                                        .sum()),
                                NoteText.identifier(database) + (isShard ? " on this shard" : ""),
                                CompactText.bytes(filled.stream()
                                        .mapToLong(table -> table.number("bytes"))
                                        .sum()),
                                NoteText.some(filled.stream()
                                        .map(table -> NoteText.identifier(table.text("table")))
                                        .toList()))));
    }

    private static List<String> matching(List<String> names, String pattern, ChangeProbe probe) {
        return pattern.isEmpty() || names.isEmpty()
                ? names
                : probe.row("SELECT toJSONString(arrayFilter(name -> name %s, [%s]))"
                                .formatted(
                                        pattern,
                                        names.stream().map(SqlQuoting::literal).collect(joining(", "))))
                        .texts(0);
    }
}
