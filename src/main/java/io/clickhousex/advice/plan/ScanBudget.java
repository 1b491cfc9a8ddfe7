package io.clickhousex.advice.plan;

import static io.clickhousex.advice.plan.Finding.figure;

import io.clickhousex.clickhouse.QueryFailure;
import io.clickhousex.clickhouse.Visit;
import io.clickhousex.config.ProfileSettings;
import io.clickhousex.core.Failure;
import io.clickhousex.sql.Explain;
import io.clickhousex.sql.ReadKind;
import io.clickhousex.sql.ReadStatement;
import io.clickhousex.sql.ScanLimit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Holds a caller's query to the profile's {@code max_scan_rows}. Without that field, nothing is sent. */
public final class ScanBudget {
    private static final int MOST_SUBQUERIES = 10;

    private ScanBudget() {}

    /**
     * Returns the statement to send in place of this one, which the engine holds to the budget where the login allows.
     *
     * @throws Failure with the findings, if the estimate is over the budget
     */
    public static ReadStatement admit(Visit visit, ReadStatement statement) {
        Optional<Long> budget = budget(visit);
        if (budget.isEmpty()) {
            return statement;
        }
        admitPlanning(visit, statement);
        Optional<ReadStatement> select = statement.selectToRun();
        if (select.isEmpty()) {
            return statement.kind() == ReadKind.EXPLAIN ? counted(visit, statement) : statement;
        }
        Estimate estimate = new Estimate(visit, select.get());
        require(visit, estimate, estimate.leastRows(), "The query");
        return statement.within(new ScanLimit(budget.get(), estimate.plan().mayStopEarly()));
    }

    /** Planning runs a statement's subqueries, so each is estimated before the whole is. */
    public static void admitPlanning(Visit visit, ReadStatement statement) {
        if (budget(visit).isEmpty()) {
            return;
        }
        for (ReadStatement subquery : statement.eagerSubqueries(MOST_SUBQUERIES)) {
            try {
                Estimate estimate = new Estimate(visit, subquery);
                require(visit, estimate, estimate.leastRows(), "A subquery, which runs even under EXPLAIN,");
            } catch (QueryFailure needsItsOuterQuery) {
                // The estimate of the whole counts it, or reports the fault.
            }
        }
    }

    /** The select under EXPLAIN, with what planning reads held to the budget. */
    public static ReadStatement explain(Visit visit, ReadStatement select, Explain how) {
        ReadStatement explain = select.explain(how);
        return how == Explain.ANALYZE ? admit(visit, explain) : counted(visit, explain);
    }

    static ReadStatement counted(Visit visit, ReadStatement statement) {
        return budget(visit)
                .map(rows -> statement.within(new ScanLimit(rows, true)))
                .orElse(statement);
    }

    static void require(Visit visit, Estimate estimate, long rows, String subject) {
        long budget = budget(visit).orElse(Long.MAX_VALUE);
        if (rows > budget) {
            List<String> lines = new ArrayList<>();
            lines.add(subject + " would read about " + figure(rows) + " rows, over the profile's max_scan_rows of "
                    + figure(budget) + ". It was refused: narrow it.");
            lines.addAll(Findings.of(visit, estimate));
            throw new Failure(String.join("\n- ", lines));
        }
    }

    private static Optional<Long> budget(Visit visit) {
        return visit.profile().get(ProfileSettings.MAX_SCAN_ROWS);
    }
}
