package io.clickhousex.status;

import io.clickhousex.catalog.Catalog;
import io.clickhousex.catalog.CatalogRow;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.rows.DiscardingSink;
import io.clickhousex.clickhouse.transport.QueryFailure;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.DdlReader;
import io.clickhousex.sql.Guard;
import io.clickhousex.sql.ReadStatement;
import io.clickhousex.sql.UnrunSubqueries;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Finds the views of this node whose select no longer resolves. Each is analysed, and none is run. */
final class BrokenViews {
    static final String SUBJECT = "view definitions";

    private static final Duration TIME = Duration.ofSeconds(3);

    /** A name is gone, or a column has a type that the select cannot take. Other errors may be the login's alone. */
    private static final Pattern BROKEN = Pattern.compile(
            "\\((UNKNOWN_(IDENTIFIER|TABLE|DATABASE|FUNCTION)|ILLEGAL_TYPE_OF_ARGUMENT|NO_COMMON_TYPE|TYPE_MISMATCH)\\)|Dictionary \\(.*\\) not found|No such attribute");

    private final List<String> lines = new ArrayList<>();
    private long unchecked;

    BrokenViews(GatewayCall call) {
        List<CatalogRow> views = new Catalog(call).listings().definitions("View", "MaterializedView");
        unchecked = views.isEmpty() ? 0 : views.get(0).number("total");
        Duration time = Collections.max(List.of(TIME, call.profile().timeout(ProfileSettings.PROBE_TIMEOUT)));
        try (GatewayCall brief = call.within(time)) {
            views.forEach(view -> check(brief, view));
        }
    }

    List<String> lines() {
        return lines;
    }

    /** How many the guard, the login's grants or the time did not allow. */
    long unchecked() {
        return unchecked;
    }

    private void check(GatewayCall call, CatalogRow view) {
        try {
            call.requireTime();
            describe(call, DdlReader.withArguments(DdlReader.withoutSettings(view.text("as_select")), Map.of()));
            DdlReader.target(view.text("create_table_query"))
                    .ifPresent(target -> describe(call, "SELECT 1 FROM " + target));
            unchecked--;
        } catch (UserException failure) {
            if (failure instanceof QueryFailure reported
                    && BROKEN.matcher(reported.serverText()).find()) {
                unchecked--;
                lines.add((view.text("engine").equals("View")
                                ? "View " + view.table() + " no longer resolves, so queries on it fail: "
                                : "Materialized view " + view.table() + " no longer resolves, so "
                                        + (view.text("create_table_query").contains(" REFRESH ")
                                                ? "it cannot refresh: "
                                                : "inserts that feed it fail: "))
                        + PipelineChecks.gist(reported.serverText()));
            }
        }
    }

    /** Scalar subqueries get stand-ins so that they do not run. One may not suit its place, so then only a missing name counts. */
    private static void describe(GatewayCall call, String select) {
        List<ReadStatement> forms = UnrunSubqueries.formsOf(Guard.select(select, Map.of(), new Catalog(call)));
        for (ReadStatement form : forms.subList(0, Math.max(1, forms.size() - 1))) {
            try {
                call.readPlan(form.describe(), DiscardingSink.ROWS);
                return;
            } catch (QueryFailure failure) {
                if (forms.size() == 1 || failure.serverText().contains("(UNKNOWN_")) {
                    throw failure;
                }
            }
        }
        throw new UserException("The view cannot be analysed without running its subqueries.");
    }
}
