package io.clickhousex.query;

import io.clickhousex.advice.check.Check;
import io.clickhousex.advice.check.stale.UnmergedRowsCheck;
import io.clickhousex.advice.check.values.AggregateStateCheck;
import io.clickhousex.advice.check.values.MisreadFileCheck;
import io.clickhousex.advice.check.values.TimeZoneCheck;
import io.clickhousex.advice.check.values.TupleFieldCheck;
import io.clickhousex.sql.ReadStatement;
import io.clickhousex.sql.rules.ReadKind;
import java.util.ArrayList;
import java.util.List;

/** The one list of checks. Among notes that are equally certain, this order decides which are given. */
final class StandardChecks {
    private StandardChecks() {}

    static List<Check> of(ReadStatement statement, ResultForm form) {
        List<Check> checks = new ArrayList<>(List.of(new MisreadFileCheck()));
        if (statement.kind() == ReadKind.SELECT) {
            checks.addAll(ofAnswer());
        }
        if (form == ResultForm.SHOWN) {
            checks.add(new AggregateStateCheck());
        }
        checks.add(new TimeZoneCheck());
        if (form != ResultForm.JSON) {
            checks.add(new TupleFieldCheck());
        }
        return checks;
    }

    private static List<Check> ofAnswer() {
        return List.of(new UnmergedRowsCheck());
    }
}
