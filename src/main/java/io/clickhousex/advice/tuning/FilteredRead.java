package io.clickhousex.advice.tuning;

import static java.util.stream.Collectors.joining;

import io.clickhousex.advice.plan.PlannedRead;
import io.clickhousex.advice.plan.ScanBudget;
import io.clickhousex.catalog.ActivePart;
import io.clickhousex.catalog.Catalog;
import io.clickhousex.catalog.CompactText;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.Guard;
import io.clickhousex.sql.ReadStatement;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** How one logged query reads the table, rebuilt as a select of that table alone. */
record FilteredRead(String select, List<RowCondition> conditions, PlannedRead plan) {
    /** The most that one measurement reads. */
    private static final long MOST_ROWS = 5_000_000;

    private static final int STRIPES = 16;

    /** @param select the text up to the WHERE */
    static FilteredRead of(GatewayCall call, String select, List<RowCondition> conditions) {
        return new FilteredRead(select, conditions, new PlannedRead(call, admit(call, select + where(conditions))));
    }

    /** The share of its rows that meet these conditions, counted on all of them or on a sample. */
    double selectivity(GatewayCall call, ReviewedTable table, List<RowCondition> chosen) {
        FilteredRead sample = affordable(call, table);
        List<RowCondition> counted = Stream.concat(
                        chosen.stream(), sample.conditions.stream().skip(conditions.size()))
                .toList();
        ReadStatement count = admit(call, "SELECT count() FROM " + table.name() + where(counted));
        return Double.parseDouble(call.text(ScanBudget.admit(call, count))) / Math.max(1, sample.plan.rows());
    }

    /** This read, or stripes across it if it is too large to measure. */
    FilteredRead affordable(GatewayCall call, ReviewedTable table) {
        long budget = Math.min(
                MOST_ROWS, call.profile().get(ProfileSettings.MAX_SCAN_ROWS).orElse(MOST_ROWS));
        if (plan.rows() <= budget) {
            return this;
        }
        List<ActivePart> parts = ActivePart.of(call, table.name());
        long largest = parts.stream().mapToLong(ActivePart::rows).max().orElse(0);
        long thinning = 2 * plan.rows() / budget;
        String stripes = LongStream.range(0, STRIPES)
                .map(stripe -> largest * stripe / STRIPES)
                .mapToObj(start -> "_part_offset BETWEEN " + start + " AND " + (start + largest / STRIPES / thinning))
                .collect(joining(" OR ", "(", ")"));
        // Stripes are whole granules, so they cannot thin out small parts.
        for (String spread : List.of(stripes, "cityHash64(_part) % " + thinning + " = 0")) {
            FilteredRead sample = of(
                    call,
                    select,
                    Stream.concat(conditions.stream(), Stream.of(new RowCondition(spread, RowCondition.Kind.OTHER, "")))
                            .toList());
            if (sample.plan.rows() > 0 && sample.plan.rows() <= budget) {
                return sample;
            }
        }
        throw new UserException("no sample fits the budget of " + CompactText.rows(budget));
    }

    private static String where(List<RowCondition> conditions) {
        return conditions.isEmpty()
                ? ""
                : conditions.stream().map(RowCondition::sql).collect(joining(" AND ", " WHERE ", ""));
    }

    static ReadStatement admit(GatewayCall call, String select) {
        return Guard.select("/* mcp-clickhousex probe: review */ " + select, Map.of(), new Catalog(call));
    }
}
