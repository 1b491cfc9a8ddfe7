package io.clickhousex.advice.plan;

import static io.clickhousex.advice.plan.CostFinding.figure;

import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.transport.QueryFailure;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.ExplainKind;
import io.clickhousex.sql.ReadStatement;
import io.clickhousex.sql.ScanLimit;
import io.clickhousex.sql.rules.ReadKind;
import io.clickhousex.sql.settings.AllowedSetting;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Holds a caller's query to the profile's {@code max_scan_rows}, and to its own {@code max_rows_to_read} where the engine cannot. Without either, nothing is sent. */
public final class ScanBudget {
    private static final int MOST_SUBQUERIES = 10;

    private ScanBudget() {}

    /**
     * Returns the statement to send in place of this one, which the engine holds to the budget where the login allows.
     *
     * @throws UserException with the findings, if the estimate is over the budget
     */
    public static ReadStatement admit(GatewayCall call, ReadStatement statement) {
        if (isUnbounded(call, statement)) {
            return statement;
        }
        admitPlanning(call, statement);
        Optional<ReadStatement> select = statement.selectToRun();
        if (select.isEmpty()) {
            return statement.kind() == ReadKind.EXPLAIN ? counted(call, statement) : statement;
        }
        ScanEstimate estimate = new ScanEstimate(call, select.get());
        require(call, estimate, estimate.leastRows(), "The query");
        return budget(call)
                .map(rows ->
                        statement.within(new ScanLimit(rows, estimate.plan().mayStopEarly())))
                .orElse(statement);
    }

    /** Planning runs a statement's subqueries, so each is estimated before the whole is. */
    public static void admitPlanning(GatewayCall call, ReadStatement statement) {
        if (isUnbounded(call, statement)) {
            return;
        }
        for (ReadStatement subquery : statement.eagerSubqueries(MOST_SUBQUERIES)) {
            try {
                ScanEstimate estimate = new ScanEstimate(call, subquery);
                require(call, estimate, estimate.leastRows(), "A subquery, which runs even under EXPLAIN,");
            } catch (QueryFailure needsItsOuterQuery) {
                // The estimate of the whole counts it, or reports the fault.
            }
        }
    }

    /** The select under EXPLAIN, with what planning reads held to the budget. */
    public static ReadStatement explain(GatewayCall call, ReadStatement select, ExplainKind how) {
        ReadStatement explain = select.explain(how);
        return how == ExplainKind.ANALYZE ? admit(call, explain) : counted(call, explain);
    }

    static ReadStatement counted(GatewayCall call, ReadStatement statement) {
        return budget(call)
                .map(rows -> statement.within(new ScanLimit(rows, true)))
                .orElse(statement);
    }

    static void require(GatewayCall call, ScanEstimate estimate, long rows, String subject) {
        long profile = budget(call).orElse(Long.MAX_VALUE);
        long budget = Math.min(profile, ownLimit(call, estimate.select()).orElse(profile));
        if (rows > budget) {
            List<String> lines = new ArrayList<>();
            lines.add(subject + " would read about " + figure(rows) + " rows, over "
                    + (budget == profile ? "the profile's max_scan_rows" : "the query's max_rows_to_read") + " of "
                    + figure(budget) + ". It was refused: narrow it.");
            if (call.profile().allowsFreeSql()) {
                lines.addAll(PlanFindings.overBudget(call, estimate));
            }
            throw new UserException(String.join("\n- ", lines));
        }
    }

    private static boolean isUnbounded(GatewayCall call, ReadStatement statement) {
        return budget(call).isEmpty() && ownLimit(call, statement).isEmpty();
    }

    private static Optional<Long> ownLimit(GatewayCall call, ReadStatement statement) {
        return statement
                .limit(AllowedSetting.MAX_ROWS_TO_READ)
                .flatMap(rows -> call.requestedBy(statement).rowsToRead());
    }

    private static Optional<Long> budget(GatewayCall call) {
        return call.profile().get(ProfileSettings.MAX_SCAN_ROWS);
    }
}
