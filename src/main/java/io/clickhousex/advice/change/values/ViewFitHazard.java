package io.clickhousex.advice.change.values;

import io.clickhousex.advice.change.ChangeFinding;
import io.clickhousex.advice.change.ChangeHazard;
import io.clickhousex.advice.change.ChangeProbe;
import io.clickhousex.advice.change.design.ViewTarget;
import io.clickhousex.sql.change.Change;
import java.util.stream.Stream;

/** The values of a materialised view that its target's columns would change, or could not take. */
public final class ViewFitHazard implements ChangeHazard<Change.NewView> {
    @Override
    public Class<Change.NewView> kind() {
        return Change.NewView.class;
    }

    @Override
    public String subject(Change.NewView change) {
        return "whether the view's values fit its target";
    }

    @Override
    public boolean couldHarm(Change.NewView change) {
        return false;
    }

    @Override
    public Stream<ChangeFinding> inspect(Change.NewView change, ChangeProbe probe) {
        return ViewTarget.of(change, probe)
                .table()
                .map(ViewTarget::typesOf)
                // Types that never convert have a finding of their own.
                .filter(types ->
                        ViewTarget.misfit(change.select(), types, probe).isEmpty())
                .stream()
                .flatMap(types -> measure(change, InsertColumns.byName(probe.outputs(change.select()), types), probe));
    }

    private static Stream<ChangeFinding> measure(Change.NewView view, InsertColumns columns, ChangeProbe probe) {
        if (view.target().cluster().isPresent()
                && !columns.conversions().stream().allMatch(ValueConversion::keepsAll)) {
            probe.didNotSee("whether the view's values fit its target on other shards");
        }
        // A refresh is an insert of its own.
        return (view.isRefreshable() ? WrittenValues.INSERTED : WrittenValues.OF_VIEW)
                .measure(view.select(), columns, probe);
    }
}
