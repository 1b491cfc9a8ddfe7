package io.clickhousex.results.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.rows.ParquetOutcome;
import io.clickhousex.clickhouse.rows.ReadOutcome;
import io.clickhousex.config.Profile;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.UserException;
import io.clickhousex.results.CsvFile;
import io.clickhousex.results.DelimitedFile;
import io.clickhousex.results.RenderedResult;
import io.clickhousex.results.RowSource;
import io.clickhousex.results.TextRows;
import io.clickhousex.results.TsvFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Streams one result to a new file. A result that is not whole leaves none. */
public final class ExportWriter {
    private final GatewayCall gatewayCall;
    private final RowSource source;
    private final PendingFile file;
    private final List<String> notes = new ArrayList<>();

    private ExportWriter(GatewayCall gatewayCall, RowSource source, PendingFile file) {
        this.gatewayCall = gatewayCall;
        this.source = source;
        this.file = file;
    }

    public static FinishedExport run(GatewayCall gatewayCall, RowSource source, Path folder, String name) {
        ExportFormat format = ExportFormat.of(name);
        long maxBytes = gatewayCall.profile().get(ProfileSettings.EXPORT_MAX_BYTES);
        try (PendingFile file = new PendingFile(
                new ExportFolder(folder), name, maxBytes, ExportExpiry.of(gatewayCall.profile(), folder))) {
            ExportWriter export = new ExportWriter(gatewayCall, source, file);
            return switch (format) {
                case CSV -> export.delimited(new CsvFile(file.channel(), maxBytes, PendingFile::unwritable));
                case TSV -> export.delimited(new TsvFile(file.channel(), maxBytes, PendingFile::unwritable));
                case JSONL -> export.text(new JsonLines(file));
                case XLSX -> export.text(new SpreadsheetWriter(file));
                case PARQUET -> export.parquet();
            };
        } catch (IOException e) {
            throw PendingFile.unwritable(e);
        } catch (UncheckedIOException e) {
            throw PendingFile.unwritable(Objects.requireNonNull(e.getCause()));
        }
    }

    /** Saves a finished page under the same rules of size, privacy and expiry. */
    public static void page(Profile profile, Path folder, String name, String html) {
        long maxBytes = profile.get(ProfileSettings.EXPORT_MAX_BYTES);
        try (PendingFile file =
                new PendingFile(new ExportFolder(folder), name, maxBytes, ExportExpiry.of(profile, folder))) {
            file.restart().write(html.getBytes(UTF_8));
            file.publish();
        } catch (IOException e) {
            throw PendingFile.unwritable(e);
        }
    }

    private FinishedExport delimited(DelimitedFile sink) throws IOException {
        FormulaWatch watch = new FormulaWatch(sink, file);
        ReadOutcome outcome = source.read(Long.MAX_VALUE, watch);
        requireWhole(outcome.truncated(), outcome.rows());
        watch.note().ifPresent(notes::add);
        return publish(outcome, sink.complete());
    }

    private FinishedExport text(TextRows.Listener writer) throws IOException {
        TextRows rows = new TextRows(writer, gatewayCall.call().memory());
        ReadOutcome outcome = source.read(Long.MAX_VALUE, rows);
        requireWhole(outcome.truncated(), outcome.rows());
        writer.finish();
        return publish(outcome, rows.finish(writer));
    }

    private FinishedExport parquet() throws IOException {
        ParquetFile parquet = new ParquetFile(file);
        ParquetOutcome outcome = gatewayCall.parquet(source.statement(), parquet);
        requireWhole(outcome.truncated(), outcome.rows());
        notes.addAll(outcome.notes());
        notes.addAll(ParquetTypeNotes.of(
                gatewayCall, source.statement(), parquet.footer().getSchema()));
        if (outcome.totalsDropped()) {
            notes.add("Parquet holds no totals row; run_query returns it.");
        }
        return new FinishedExport(outcome.rows(), file.publish(), Optional.empty(), notes);
    }

    private FinishedExport publish(ReadOutcome outcome, RenderedResult<?> rendered) throws IOException {
        notes.addAll(outcome.notes());
        notes.addAll(rendered.notes());
        return new FinishedExport(outcome.rows(), file.publish(), rendered.totals(), notes);
    }

    private static void requireWhole(boolean truncated, long rows) {
        if (truncated) {
            throw new UserException("A row limit of the login or the query cut the result at " + rows
                    + " rows, so no file was written. Select fewer, or use another profile.");
        }
    }
}
