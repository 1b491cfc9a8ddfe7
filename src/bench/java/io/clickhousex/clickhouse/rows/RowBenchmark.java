package io.clickhousex.clickhouse.rows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.core.UserException;
import io.clickhousex.results.CsvFile;
import io.clickhousex.results.InlineCsv;
import io.clickhousex.setup.startup.JvmFlags;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.results.format.ResultFormatType;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;

/** The time that a row takes from the reader to a sink, under setup's flags. Runs only when named. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(1)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 10, time = 1)
public class RowBenchmark {
    private static final int FILE_ROWS = 50_000;
    private static final int INLINE_ROWS = 500;

    /** One row in this many has a cell that needs decoding and quotes. */
    @Param({"10", "1"})
    public int awkwardEvery;

    private byte[] body;

    @Test
    void run() throws RunnerException {
        Options options = new OptionsBuilder()
                .include(RowBenchmark.class.getName())
                .jvmArgs(JvmFlags.withoutArchive().toArray(String[]::new))
                .shouldFailOnError(true)
                .resultFormat(ResultFormatType.TEXT)
                .result("target/rows.txt")
                .build();
        assertThat(new Runner(options).run()).isNotEmpty();
    }

    @Setup
    public void makeRows() {
        StringBuilder rows = new StringBuilder("id\tat\tname\tamount\tstatus\n");
        rows.append("UInt64\tDateTime\tString\tDecimal(18, 2)\tString\n");
        for (int id = 0; id < FILE_ROWS; id++) {
            String name = id % awkwardEvery == 0 ? "Müller, " : "customer ";
            rows.append(id + "\t2026-01-01 00:00:00\t" + name + id % 9_973 + "\t" + id / 100.0 + "\tpaid\n");
        }
        body = rows.toString().getBytes(UTF_8);
    }

    @Benchmark
    @OperationsPerInvocation(INLINE_ROWS)
    public Object inline() throws IOException {
        InlineCsv csv = new InlineCsv(40_000);
        read(csv, INLINE_ROWS);
        return csv.finish();
    }

    /** Writing and syncing included. */
    @Benchmark
    @OperationsPerInvocation(FILE_ROWS)
    public Object toFile() throws IOException {
        try (FileChannel file = FileChannel.open(Files.createTempFile("rows", ".csv"), READ, WRITE, DELETE_ON_CLOSE)) {
            CsvFile csv = new CsvFile(file, Long.MAX_VALUE, fault -> new UserException(fault.toString()));
            read(csv, FILE_ROWS);
            return csv.complete();
        }
    }

    private void read(RowSink sink, long rows) throws IOException {
        TsvReader reader = new TsvReader(new ByteArrayInputStream(body));
        sink.columns(reader.readHeader());
        long kept = 0;
        while (kept < rows && reader.hasLine()) {
            kept += reader.readRows(sink, rows - kept).kept();
        }
        assertThat(kept).isEqualTo(rows);
    }
}
