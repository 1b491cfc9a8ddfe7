package io.clickhousex.advice.change.design;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.change.ChangeFinding;
import io.clickhousex.advice.change.ChangeHazard;
import io.clickhousex.advice.change.ChangeProbe;
import io.clickhousex.catalog.TableInfo;
import io.clickhousex.sql.change.Change;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A materialised view fills its target by the names of the columns. */
public final class ViewColumnsHazard implements ChangeHazard<Change.NewView> {

    @Override
    public Class<Change.NewView> kind() {
        return Change.NewView.class;
    }

    @Override
    public String subject(Change.NewView change) {
        return "whether the view's columns match its target";
    }

    @Override
    public boolean couldHarm(Change.NewView change) {
        return false;
    }

    @Override
    public Stream<ChangeFinding> inspect(Change.NewView change, ChangeProbe probe) {
        return ViewTarget.of(change, probe).table().stream().flatMap(target -> compare(change, target, probe));
    }

    private static Stream<ChangeFinding> compare(Change.NewView view, TableInfo target, ChangeProbe probe) {
        List<String> outputs = probe.outputs(view.select()).stream()
                .map(ChangeProbe.Output::name)
                .toList();
        Map<String, String> types = ViewTarget.typesOf(target);
        List<String> strangers = outputs.stream()
                .filter(name -> !types.containsKey(name))
                .map(NoteText::identifier)
                .toList();
        List<String> unfilled = probe.catalog().listings().columns(target.name()).stream()
                .filter(column -> column.text("default_kind").isEmpty() && !outputs.contains(column.text("name")))
                .map(column -> NoteText.identifier(column.text("name")))
                .toList();
        String name = NoteText.table(target.name());
        List<ChangeFinding> findings = new ArrayList<>();
        if (!strangers.isEmpty()) {
            findings.add(
                    ChangeFinding.harm(
                            name + " has no column named " + NoteText.some(strangers)
                                    + ". Columns are matched by name, so ClickHouse refuses the view or discards those values. Name them with AS."));
        }
        if (!unfilled.isEmpty()) {
            findings.add(ChangeFinding.note("The view gives no " + NoteText.some(unfilled) + ", so its rows in " + name
                    + " get 0, '' or NULL there."));
        }
        ViewTarget.misfit(view.select(), types, probe)
                .ifPresent(fault -> findings.add(ChangeFinding.harm("The view's columns do not fit " + name
                        + ", so ClickHouse refuses it or inserts would fail: " + fault + ".")));
        return findings.stream();
    }
}
