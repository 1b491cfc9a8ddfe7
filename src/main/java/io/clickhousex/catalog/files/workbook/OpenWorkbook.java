package io.clickhousex.catalog.files.workbook;

import static java.util.stream.Collectors.joining;

import io.clickhousex.catalog.CompactText;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.config.input.Environment;
import io.clickhousex.core.UserException;
import io.clickhousex.results.FileFaults;
import io.clickhousex.sql.lex.SqlQuoting;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.IOFunction;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.slf4j.LoggerFactory;

/** A workbook while it is being read. */
final class OpenWorkbook {
    private final GatewayCall call;
    private final WorkbookFile file;
    private final ReadableWorkbook workbook;
    private final Map<Integer, CellFormat> formats = new HashMap<>();

    private OpenWorkbook(GatewayCall call, WorkbookFile file, ReadableWorkbook workbook) {
        this.call = call;
        this.file = file;
        this.workbook = workbook;
    }

    static <T> T read(GatewayCall call, WorkbookFile file, IOFunction<OpenWorkbook, T> work) {
        // The reader takes a File, which without a locale cannot hold a name with accents.
        Path link = call.engineFolder().resolve(UUID.randomUUID().toString());
        try {
            Files.createSymbolicLink(link, Environment.literalPath(file.path()));
            boolean hasStyles = WorkbookArchive.admit(link, file, call.call().memory());
            try (ReadableWorkbook workbook = new ReadableWorkbook(link.toFile(), new ReadingOptions(hasStyles, true))) {
                return work.apply(new OpenWorkbook(call, file, workbook));
            }
        } catch (UserException worded) {
            throw worded;
        } catch (AccessDeniedException denied) {
            throw file.refused("cannot be read: " + FileFaults.cause(denied) + ".");
        } catch (IOException | RuntimeException malformed) {
            LoggerFactory.getLogger(OpenWorkbook.class).debug("A workbook could not be read", malformed);
            throw WorkbookArchive.damaged(file);
        } finally {
            FileUtils.deleteQuietly(link.toFile());
        }
    }

    /** Hidden ones last. */
    List<Sheet> sheets() {
        return workbook.getSheets()
                .sorted(Comparator.comparing(OpenWorkbook::isHidden))
                .toList();
    }

    static boolean isHidden(Sheet sheet) {
        return sheet.getVisibility() != SheetVisibility.VISIBLE;
    }

    /** The sheet of that name in any case, or for no name the first. */
    Sheet sheet(String name) {
        return sheets().stream()
                .filter(sheet -> name.isEmpty() || sheet.getName().strip().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> file.refused("has no sheet " + SqlQuoting.literal(SqlQuoting.excerpt(name))
                        + ". It has " + names(sheets()) + "."));
    }

    static String names(List<Sheet> sheets) {
        return CompactText.prose(
                sheets.stream()
                        .map(sheet -> SqlQuoting.literal(sheet.getName()))
                        .collect(joining(", ")),
                400);
    }

    List<SheetRow> head(Sheet sheet) throws IOException {
        try (Stream<SheetRow> rows = rows(sheet)) {
            return rows.limit(SheetHeader.ROWS).toList();
        }
    }

    /** Those that are not empty. The stream must be closed. */
    Stream<SheetRow> rows(Sheet sheet) throws IOException {
        return sheet.openStream()
                .map(this::row)
                .filter(row ->
                        row.cells().stream().anyMatch(cell -> cell.hasValue() || cell.kind() == SheetCell.Kind.ERROR));
    }

    private SheetRow row(Row row) {
        call.requireTime();
        List<SheetCell> cells = new ArrayList<>(row.getCellCount());
        for (Cell cell : row) {
            cells.add(cell == null ? SheetCell.EMPTY : SheetCell.of(cell, format(cell)));
        }
        return new SheetRow(row.getRowNum(), cells);
    }

    private CellFormat format(Cell cell) {
        Integer id = cell.getDataFormatId();
        return id == null
                ? CellFormat.GENERAL
                : formats.computeIfAbsent(id, unused -> CellFormat.of(id, cell.getDataFormatString()));
    }
}
