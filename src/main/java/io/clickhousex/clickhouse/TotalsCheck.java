package io.clickhousex.clickhouse;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.clickhouse.transport.Deadline;
import io.clickhousex.core.Json;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.ExplainKind;
import io.clickhousex.sql.ReadStatement;
import io.clickhousex.sql.Statement;
import io.clickhousex.sql.rules.ReadKind;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Whether a result ends in a totals row, asked of the plan where the rows do not tell. Views can hold one too. */
final class TotalsCheck {
    /** Steps that drop the totals of the queries below them. */
    private static final Set<String> BARRIERS = Set.of("Aggregating", "MergingAggregated", "CreatingSet");

    private static final Pattern CLAUSE = Pattern.compile("(?i)\\bWITH\\s+TOTALS\\b");

    private final Statement statement;
    private final BiFunction<ReadStatement, Deadline, String> explainer;
    private volatile @Nullable Boolean answer;

    TotalsCheck(Statement statement, BiFunction<ReadStatement, Deadline, String> explainer) {
        this.statement = statement;
        this.explainer = explainer;
    }

    boolean isPossible() {
        return !(statement instanceof ReadStatement read) || read.kind() == ReadKind.SELECT;
    }

    /** The text is the last resort, for a write, and for a plan that fails or is made on another server. */
    boolean expected(Deadline deadline) {
        Boolean known = answer;
        if (known == null) {
            known = isPossible()
                    && fromPlan(deadline)
                            .orElseGet(() -> CLAUSE.matcher(statement.text()).find());
            answer = known;
        }
        return known;
    }

    private Optional<Boolean> fromPlan(Deadline deadline) {
        if (!(statement instanceof ReadStatement read)) {
            return Optional.empty();
        }
        try {
            String plan = explainer.apply(read.explain(ExplainKind.PLAN_JSON), deadline);
            boolean found = hasTotals(Json.tree(plan).path(0).path("Plan"));
            return !found && plan.contains("\"ReadFromRemote") ? Optional.empty() : Optional.of(found);
        } catch (UserException | UncheckedIOException noPlan) {
            return Optional.empty();
        }
    }

    private static boolean hasTotals(JsonNode step) {
        String type = step.path("Node Type").asText();
        if (type.equals("TotalsHaving")) {
            return true;
        }
        return !BARRIERS.contains(type) && step.path("Plans").valueStream().anyMatch(TotalsCheck::hasTotals);
    }
}
