package io.clickhousex.advice.tuning;

import io.clickhousex.advice.tuning.ColumnSample.StoredColumn;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.sql.lex.DataType;
import io.clickhousex.sql.lex.SqlQuoting;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Proposes a codec for a column that has none of its own. */
final class CodecAdviser implements TuningAdviser {
    /** ZSTD halves almost anything at the cost of slower reads, which is no finding. */
    private static final double LEAST_FACTOR = 3;

    private record Trial(StoredColumn column, String codec) {}

    @Override
    public String subject() {
        return "codecs";
    }

    @Override
    public void advise(GatewayCall call, TableWorkload workload, Consumer<TuningProposal> proposals) {
        ReviewedTable table = workload.table();
        List<StoredColumn> columns = workload.sample().largeColumns(call).stream()
                .filter(column ->
                        ColumnSample.isPlain(column) && column.codec().isEmpty() && isWorthIt(table, column, 0))
                .toList();
        List<Trial> trials = columns.stream()
                .flatMap(column -> codecs(column.type()).map(codec -> new Trial(column, codec)))
                .toList();
        List<Double> sizes = workload.sample()
                .sizes(call, trials.stream().map(CodecAdviser::size).toList());
        for (int i = 0; i < trials.size(); i++) {
            StoredColumn column = trials.get(i).column;
            if (isWorthIt(table, column, sizes.get(i))) {
                String name = SqlQuoting.name(column.name());
                // A better type also makes queries faster, so it wins at the same gain.
                proposals.accept(TuningProposal.ofSpace(
                        table,
                        name,
                        0.8 * (column.bytes() - sizes.get(i)),
                        "Give " + name + " a codec: " + ColumnSample.wording(table, column, sizes.get(i))
                                + " Old parts shrink as they merge, or at once with OPTIMIZE TABLE … FINAL.",
                        List.of(table.alter("MODIFY COLUMN " + name + " CODEC(" + trials.get(i).codec + ")"))));
            }
        }
    }

    /** A codec is fine tuning, so it must save more than a mistaken type must. */
    private static boolean isWorthIt(ReviewedTable table, StoredColumn column, double bytesAfter) {
        double saved = column.bytes() - bytesAfter;
        return bytesAfter * LEAST_FACTOR <= column.bytes() && table.isWorthSaving(saved, 0.1) && saved >= 1 << 20;
    }

    private static Stream<String> codecs(DataType type) {
        if (type.isTemporal() || type.unwrapped().name().matches("U?Int(16|32|64)")) {
            return Stream.of("Delta, ZSTD(1)", "DoubleDelta, ZSTD(1)", "T64, ZSTD(1)");
        }
        return type.is("Float32", "Float64") ? Stream.of("ZSTD(1)", "Gorilla, ZSTD(1)") : Stream.of("ZSTD(1)");
    }

    private static String size(Trial trial) {
        return ColumnSample.bytes(trial.column, trial.column.values(), trial.codec);
    }
}
