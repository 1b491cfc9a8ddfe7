package io.clickhousex.advice.tuning;

import io.clickhousex.catalog.CatalogRow;
import io.clickhousex.catalog.CompactText;
import io.clickhousex.catalog.ReplyBuilder;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.Json;
import io.clickhousex.core.UserException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reviews one table against the queries that ran on it. It only reads, and a step that fails is named as not seen. */
public final class TableReview {
    private static final List<TuningAdviser> ADVISERS = List.of(
            new SkipIndexAdviser(),
            new RowOrderAdviser(),
            new LowCardinalityAdviser(),
            new CodecAdviser(),
            new NarrowTypeAdviser(),
            new UnusedIndexAdviser(),
            new UnusedColumnAdviser());

    private static final Duration TIME = Duration.ofMillis(8_500);
    private static final int MOST_PROPOSALS = 5;

    private static final int REPLY_CHARS = 4_900;
    private static final int ADVICE_CHARS = 2_600;

    private final GatewayCall call;
    private final long end;
    private final Set<String> unseen = new LinkedHashSet<>();
    private final Set<String> notes = new LinkedHashSet<>();

    private TableReview(GatewayCall call, Duration time) {
        this.call = call;
        end = System.nanoTime() + time.toNanos();
    }

    /** A profile that gives its probes more time than a review has gives it to the review too. */
    public static ReplyBuilder of(GatewayCall call, String table, int days) {
        Duration time = Collections.max(List.of(TIME, call.profile().timeout(ProfileSettings.PROBE_TIMEOUT)));
        try (GatewayCall brief = call.within(time)) {
            return new TableReview(brief, time).report(table, days);
        }
    }

    private ReplyBuilder report(String name, int days) {
        ReviewedTable table = ReviewedTable.find(call, name);
        LoggedQueries log = log(table, days);
        log.gap().ifPresent(unseen::add);
        TableWorkload workload =
                new TableWorkload(table, log, shapes(table, log), new ColumnSample(table, unseen), unseen, notes);
        List<TuningProposal> proposals = new ArrayList<>();
        for (TuningAdviser adviser : ADVISERS) {
            try (GatewayCall brief = call.within(shareOfTimeLeft(adviser.shareOfTime()))) {
                adviser.advise(brief, workload, proposals::add);
            } catch (UserException failure) {
                unseen.add(adviser.subject() + ": " + TableWorkload.cause(failure));
            }
        }
        return reply(workload, best(proposals));
    }

    private LoggedQueries log(ReviewedTable table, int days) {
        try (GatewayCall brief = call.within(shareOfTimeLeft(0.5))) {
            LoggedQueries log = LoggedQueries.of(brief, table, days, shareOfTimeLeft(0.3));
            if (log.selects() < TableWorkload.LEAST_QUERIES) {
                notes.add("The log is too short to judge keys and indexes: it has " + log.selects() + " of the "
                        + TableWorkload.LEAST_QUERIES + " queries needed on this table in "
                        + CompactText.count(days, "day") + ". Raise days, or ask again later.");
            }
            return log;
        } catch (UserException failure) {
            notes.add("The query log could not be read, so only types and codecs were judged.");
            return LoggedQueries.hidden(failure);
        }
    }

    private List<QueryShape> shapes(ReviewedTable table, LoggedQueries log) {
        List<QueryShape> shapes = new ArrayList<>();
        Map<String, List<String>> failed = new LinkedHashMap<>();
        Duration time = shareOfTimeLeft(0.35);
        try (GatewayCall brief = call.within(time)) {
            for (CatalogRow logged : log.shapes()) {
                int number = shapes.size() + 1;
                try {
                    shapes.add(new ShapeReader(table).read(brief, time, number, logged));
                } catch (UserException failure) {
                    shapes.add(new QueryShape(
                            number, logged, LoggedQueries.columns(table, logged), List.of(), List.of(), false, false));
                    failed.computeIfAbsent(
                                    TableWorkload.cause(
                                            failure,
                                            "the read guard refuses its text, or it reads the table only indirectly"),
                                    cause -> new ArrayList<>())
                            .add("#" + number);
                }
            }
        }
        failed.forEach((cause, numbers) -> unseen.add("the filters of " + String.join(", ", numbers) + ": " + cause));
        return shapes;
    }

    private Duration shareOfTimeLeft(double share) {
        return Duration.ofNanos(Math.max(0, Math.round((end - System.nanoTime()) * share)));
    }

    private static List<String> best(List<TuningProposal> proposals) {
        Set<String> rivals = new HashSet<>();
        return proposals.stream()
                .sorted(Comparator.comparingDouble(TuningProposal::worth).reversed())
                .filter(proposal -> rivals.add(proposal.rival()))
                .limit(MOST_PROPOSALS)
                .map(TuningProposal::text)
                .toList();
    }

    /** A statement is given whole or not at all. The shapes take the room that is left. */
    private ReplyBuilder reply(TableWorkload workload, List<String> advice) {
        ReviewedTable table = workload.table();
        LoggedQueries log = workload.log();
        if (!table.fronts().isEmpty()) {
            notes.add("Gains are measured on the shard of one node.");
        }
        if (advice.isEmpty() && unseen.isEmpty() && log.selects() >= TableWorkload.LEAST_QUERIES) {
            notes.add("No change is worth making for this workload.");
        }
        ReplyBuilder reply = new ReplyBuilder()
                .put(
                        "table",
                        CompactText.prose(
                                table.name() + ": " + CompactText.rows(table.rows()) + ", "
                                        + CompactText.bytes(table.bytes()) + ", sorted by ("
                                        + table.info().row().text("sorting_key") + ")",
                                250))
                .put(
                        "workload",
                        log.selects() == 0
                                ? ""
                                : log.extent() + ", of " + CompactText.count(log.shapeCount(), "shape")
                                        + (log.shapeCount() > log.shapes().size()
                                                ? "; the " + log.shapes().size() + " costliest were examined"
                                                : ""))
                .put("advice", advice, ADVICE_CHARS)
                .put("not_seen", List.copyOf(unseen), 500)
                .notes(CompactText.within(List.copyOf(notes), 500));
        return reply.put(
                "shapes",
                workload.shapes().stream().map(shape -> shape.text(table)).toList(),
                REPLY_CHARS - Json.write(reply.fields()).length());
    }
}
