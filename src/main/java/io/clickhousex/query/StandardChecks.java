package io.clickhousex.query;

import io.clickhousex.advice.check.Check;
import io.clickhousex.advice.check.cluster.ShardJoinCheck;
import io.clickhousex.advice.check.cluster.ShardTableCheck;
import io.clickhousex.advice.check.cluster.SkippedShardCheck;
import io.clickhousex.advice.check.filters.AliasCheck;
import io.clickhousex.advice.check.filters.DayBoundaryCheck;
import io.clickhousex.advice.check.filters.FilterSpellingCheck;
import io.clickhousex.advice.check.filters.GroupSpellingCheck;
import io.clickhousex.advice.check.filters.MissingKeyCheck;
import io.clickhousex.advice.check.filters.NeverNullCheck;
import io.clickhousex.advice.check.filters.NothingMatchedCheck;
import io.clickhousex.advice.check.filters.NullDroppedCheck;
import io.clickhousex.advice.check.filters.PatternSpellingCheck;
import io.clickhousex.advice.check.functions.ByteFunctionCheck;
import io.clickhousex.advice.check.functions.ConditionOrderCheck;
import io.clickhousex.advice.check.functions.DatePatternCheck;
import io.clickhousex.advice.check.functions.DecimalDivisionCheck;
import io.clickhousex.advice.check.functions.LossyCastCheck;
import io.clickhousex.advice.check.functions.ZeroDivisorCheck;
import io.clickhousex.advice.check.rows.FanOutCheck;
import io.clickhousex.advice.check.rows.OuterJoinCheck;
import io.clickhousex.advice.check.rows.SetTypesCheck;
import io.clickhousex.advice.check.rows.SubtotalCheck;
import io.clickhousex.advice.check.rows.UnionOrderCheck;
import io.clickhousex.advice.check.rows.WindowEdgeCheck;
import io.clickhousex.advice.check.rows.WindowFrameCheck;
import io.clickhousex.advice.check.stale.SplitVersionsCheck;
import io.clickhousex.advice.check.stale.UnmergedRowsCheck;
import io.clickhousex.advice.check.values.AggregateStateCheck;
import io.clickhousex.advice.check.values.MisreadFileCheck;
import io.clickhousex.advice.check.values.TimeZoneCheck;
import io.clickhousex.advice.check.values.TupleFieldCheck;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.config.setting.CheckMode;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.sql.ReadStatement;
import io.clickhousex.sql.rules.ReadKind;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The one list of checks. Among notes that are equally certain, this order decides which are given. */
final class StandardChecks {
    private static final Pattern BARE_VALUE = Pattern.compile("(?i)\\s*SELECT \\w+\\s*");

    private StandardChecks() {}

    static List<Check> of(GatewayCall call, ReadStatement statement, ResultForm form) {
        List<Check> checks = new ArrayList<>(List.of(new MisreadFileCheck()));
        if (statement.kind() == ReadKind.SELECT
                && call.profile().get(ProfileSettings.CHECKS) != CheckMode.OFF
                && !isBareValue(statement)) {
            // The team's own rules.
            call.attached(Check.class).ifPresent(checks::add);
            checks.addAll(ofAnswer());
        }
        if (form == ResultForm.INPUT) {
            return checks;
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
        return List.of(
                new SkippedShardCheck(),
                new ShardTableCheck(),
                new ShardJoinCheck(),
                new SplitVersionsCheck(),
                new OuterJoinCheck(),
                new FanOutCheck(),
                new UnmergedRowsCheck(),
                new AliasCheck(),
                new ConditionOrderCheck(),
                new MissingKeyCheck(),
                new WindowFrameCheck(),
                new WindowEdgeCheck(),
                new DayBoundaryCheck(),
                new NeverNullCheck(),
                new NullDroppedCheck(),
                new LossyCastCheck(),
                new DecimalDivisionCheck(),
                new DatePatternCheck(),
                new ByteFunctionCheck(),
                new SetTypesCheck(),
                new UnionOrderCheck(),
                new SubtotalCheck(),
                new FilterSpellingCheck(),
                new PatternSpellingCheck(),
                // It speaks only if no check before it has explained the result.
                new NothingMatchedCheck(),
                new ZeroDivisorCheck(),
                new GroupSpellingCheck());
    }

    /** A host's first query is often SELECT 1, which should not wait for the checks' classes to load. */
    private static boolean isBareValue(ReadStatement statement) {
        return BARE_VALUE.matcher(statement.text()).matches();
    }
}
