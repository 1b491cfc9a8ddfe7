package io.clickhousex.catalog.files.workbook;

import io.clickhousex.catalog.files.workbook.SheetConversion.Converted;
import io.clickhousex.catalog.files.workbook.SheetConversion.Finding;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.core.Json;
import io.clickhousex.sql.FileRead;
import io.clickhousex.sql.InputTable;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.dhatim.fastexcel.reader.Sheet;

/**
 * Makes a sheet into an input of the statement that names it. The converted rows are kept in the engine's private
 * folder and sent with the statement, so no path outside the profile's folder is ever admitted.
 */
public record WorkbookSheets(GatewayCall call) {
    /** The setting that says of a CSV file that its first row is data does so for a sheet too. */
    static final String DETECT_HEADER = "input_format_csv_detect_header";

    private static final Duration KEPT = Duration.ofHours(1);
    private static final int MAX_NOTES = 4;

    /** A sheet and its header. */
    public record Outline(String name, boolean hidden, List<String> columns) {}

    /** Reads only the top of each sheet. */
    public List<Outline> outlines(WorkbookFile file) {
        return call.cache()
                .recall(
                        List.of("sheets", file.path(), file.version()),
                        () -> OpenWorkbook.read(call, file, book -> {
                            List<Outline> outlines = new ArrayList<>();
                            for (Sheet sheet : book.sheets()) {
                                outlines.add(new Outline(
                                        sheet.getName(),
                                        OpenWorkbook.isHidden(sheet),
                                        List.copyOf(SheetHeader.of(book.head(sheet), true)
                                                .names()
                                                .values())));
                            }
                            return outlines;
                        }));
    }

    /**
     * One sheet of each file, as one table.
     *
     * @param shown the path as the caller would write it
     * @param sheet empty for the first
     */
    public InputTable table(String name, String shown, List<WorkbookFile> files, String sheet, FileRead read) {
        boolean namesFile = read.names().contains(SheetConversion.FILE_COLUMN);
        boolean mayHaveHeader = !read.settings().containsKey(DETECT_HEADER) || read.isOn(DETECT_HEADER);
        String key = DigestUtils.sha256Hex(Json.write(List.of(shown, files, sheet, namesFile, mayHaveHeader)));
        try {
            Path folder = Files.createDirectories(call.engineFolder().resolve(".sheets"));
            Path rows = folder.resolve(key);
            Path facts = folder.resolve(key + ".facts");
            if (!Files.exists(facts) || !Files.exists(rows)) {
                removeUnused(folder);
                convert(new SheetConversion(call, sheet, namesFile, mayHaveHeader), files, shown, rows, facts);
            }
            for (Path used : List.of(rows, facts)) {
                Files.setLastModifiedTime(used, FileTime.from(Instant.now()));
            }
            Converted converted = Json.MAPPER.readValue(Files.readAllBytes(facts), Converted.class);
            List<String> notes = converted.findings().stream()
                    .filter(finding -> finding.column().isEmpty() || read.uses(finding.column()))
                    .sorted(Comparator.comparing(finding -> finding.column().isEmpty() && files.size() > 1))
                    .map(Finding::text)
                    .limit(MAX_NOTES)
                    .toList();
            return new InputTable(
                    name,
                    shown,
                    shown,
                    converted.types(),
                    new InputTable.Rows("RowBinary", Files.size(rows), () -> Files.newInputStream(rows)),
                    notes);
        } catch (IOException e) {
            throw SheetConversion.unwritable(e);
        }
    }

    /** Each file appears whole or not at all, since another call may want the same sheet. */
    private static void convert(
            SheetConversion conversion, List<WorkbookFile> files, String shown, Path rows, Path facts)
            throws IOException {
        Path pending = rows.resolveSibling(UUID.randomUUID().toString());
        try {
            Converted converted;
            try (DataOutputStream out =
                    new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(pending), 64 << 10))) {
                converted = conversion.write(files, shown, out);
            }
            Files.move(pending, rows, StandardCopyOption.ATOMIC_MOVE);
            Files.move(
                    Files.write(pending, Json.MAPPER.writeValueAsBytes(converted)),
                    facts,
                    StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(pending);
        }
    }

    private static void removeUnused(Path folder) throws IOException {
        long oldest = Instant.now().minus(KEPT).toEpochMilli();
        try (Stream<Path> kept = Files.list(folder)) {
            for (Path file :
                    kept.filter(file -> file.toFile().lastModified() < oldest).toList()) {
                Files.deleteIfExists(file);
            }
        }
    }
}
