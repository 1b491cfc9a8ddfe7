package io.clickhousex.advice.tuning;

import io.clickhousex.advice.tuning.TableWorkload.ShapeGain;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.transport.QueryFailure;
import io.clickhousex.sql.HypotheticalIndex;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Tries skip indexes on the logged filters, without building any. */
final class SkipIndexAdviser implements TuningAdviser {
    private record Candidate(String subject, String type) {
        String definition() {
            return subject + " TYPE " + type + " GRANULARITY 1";
        }
    }

    @Override
    public String subject() {
        return "skip indexes";
    }

    @Override
    public void advise(GatewayCall call, TableWorkload workload, Consumer<TuningProposal> proposals) {
        List<QueryShape> shapes = workload.needingHelp();
        if (!shapes.isEmpty() && call.login().version().isBefore(26, 6)) {
            workload.unseen().add(subject() + ": EXPLAIN WHATIF needs ClickHouse 26.6");
            return;
        }
        Set<String> served = new HashSet<>();
        for (Candidate candidate :
                shapes.stream().flatMap(SkipIndexAdviser::candidates).distinct().toList()) {
            if (served.contains(candidate.subject)) {
                continue;
            }
            List<ShapeGain> gains = shapes.stream()
                    .filter(shape -> candidates(shape).anyMatch(candidate::equals))
                    .flatMap(shape -> workload
                            .measuring(
                                    call,
                                    "skip indexes for #" + shape.number(),
                                    () -> gain(call, workload, shape, candidate))
                            .stream())
                    .filter(ShapeGain::matters)
                    .toList();
            if (!gains.isEmpty()) {
                proposals.accept(proposal(workload, candidate, gains));
                if (gains.stream()
                        .allMatch(gain -> gain.rowsAfter() < gain.shape().rows() / 10)) {
                    served.add(candidate.subject);
                }
            }
        }
    }

    /** The smallest kind of index comes first. */
    private static Stream<Candidate> candidates(QueryShape shape) {
        return shape.conditions().stream()
                .flatMap(condition -> (switch (condition.kind()) {
                            case EQUAL -> Stream.of("minmax", "bloom_filter(0.01)");
                            case RANGE -> Stream.of("minmax");
                            case ELEMENT -> Stream.of("bloom_filter(0.01)");
                            case WORD -> Stream.of("tokenbf_v1(32768, 3, 0)");
                            case SUBSTRING -> Stream.of("ngrambf_v1(4, 32768, 3, 0)");
                            case OTHER -> Stream.<String>empty();
                        })
                        .map(type -> new Candidate(condition.subject(), type)));
    }

    private static ShapeGain gain(GatewayCall call, TableWorkload workload, QueryShape shape, Candidate candidate) {
        double rows = 0;
        for (FilteredRead read : shape.reads()) {
            OptionalDouble left;
            try {
                left = read.affordable(call, workload.table())
                        .plan()
                        .shareLeftBy(call, HypotheticalIndex.of(candidate.definition()));
            } catch (QueryFailure failure) {
                if (failure.serverText()
                        .matches("(?is).*(unexpected type|data type|can only be used|column type|nullable).*")) {
                    // This kind of index does not take the column's type.
                    return new ShapeGain(shape, shape.rows());
                }
                throw failure;
            }
            if (left.isEmpty()) {
                workload.unseen().add("skip indexes for #" + shape.number() + ": ClickHouse could not measure them");
            }
            rows += left.orElse(1) * read.plan().rows() / shape.reads().size();
            if (!new ShapeGain(shape, rows).matters()) {
                break;
            }
        }
        return new ShapeGain(shape, rows);
    }

    private static TuningProposal proposal(TableWorkload workload, Candidate candidate, List<ShapeGain> gains) {
        ReviewedTable table = workload.table();
        String name = table.freeName("ix_", candidate.subject);
        return new TuningProposal(
                candidate.subject,
                workload.worth(gains),
                "Add a skip index on " + candidate.subject + ": " + TableWorkload.wording(gains) + ".",
                List.of(
                        table.alter("ADD INDEX " + name + " " + candidate.definition()),
                        table.alter("MATERIALIZE INDEX " + name)));
    }
}
