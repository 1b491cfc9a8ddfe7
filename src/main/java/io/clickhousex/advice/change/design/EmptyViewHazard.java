package io.clickhousex.advice.change.design;

import static io.clickhousex.advice.change.ChangeFinding.figure;
import static java.util.stream.Collectors.joining;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.change.ChangeFinding;
import io.clickhousex.advice.change.ChangeHazard;
import io.clickhousex.advice.change.ChangeProbe;
import io.clickhousex.advice.change.TargetRows;
import io.clickhousex.catalog.TableInfo;
import io.clickhousex.sql.TableReferences;
import io.clickhousex.sql.change.Change;
import io.clickhousex.sql.change.ChangeTarget;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.Tokens;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A materialised view sees only the rows that are inserted after it is made. */
public final class EmptyViewHazard implements ChangeHazard<Change.NewView> {

    private static final int MAX_SELECT_CHARS = 3_000;

    @Override
    public Class<Change.NewView> kind() {
        return Change.NewView.class;
    }

    @Override
    public String subject(Change.NewView change) {
        return "the rows that the view would miss";
    }

    @Override
    public boolean couldHarm(Change.NewView change) {
        return false;
    }

    @Override
    public Stream<ChangeFinding> inspect(Change.NewView change, ChangeProbe probe) {
        if (!change.startsEmpty()) {
            return Stream.empty();
        }
        Optional<TableInfo> source = TableReferences.in(Tokens.of(change.select(), Map.of())).tables().stream()
                .findFirst()
                .flatMap(probe.catalog()::table);
        Optional<TargetRows> rows = source.map(table -> probe.rows(
                        new ChangeTarget(table.name(), change.target().cluster(), false)))
                .filter(own -> own.areItsOwn() || own.table().engine().matches("Distributed|Buffer"));
        long missed = rows.map(TargetRows::total).orElse(0L);
        if (missed == 0) {
            return Stream.empty();
        }
        ViewTarget target = ViewTarget.of(change, probe);
        boolean isFilled =
                target.table().filter(table -> table.rows().orElse(0) > 0).isPresent();
        return Stream.of(ChangeFinding.note("The view starts empty: it sees only later inserts, not the "
                + figure(missed) + " rows now in " + rows.get().name()
                + rows.get().scope() + ". "
                + (isFilled ? NoteText.table(target.name()) + " has rows already, so leave those out. " : "")
                + "Backfill once, before more rows arrive or those count twice: " + backfill(change, target, probe)));
    }

    /** An insert goes by position and a view by name, so the columns are listed. */
    private static String backfill(Change.NewView view, ViewTarget target, ChangeProbe probe) {
        List<String> outputs = probe.outputs(view.select()).stream()
                .map(ChangeProbe.Output::name)
                .toList();
        List<String> stored = outputs.stream()
                .filter(name -> target.table()
                        .map(table -> ViewTarget.typesOf(table).containsKey(name))
                        .orElse(true))
                .toList();
        String columns = stored.stream().map(SqlQuoting::name).collect(joining(", "));
        String select = view.select().length() <= MAX_SELECT_CHARS ? view.select() : "<the view's select>";
        return "INSERT INTO " + target.name() + " (" + columns + ") "
                + (stored.equals(outputs) ? select : "SELECT " + columns + " FROM (" + select + ")");
    }
}
