package io.clickhousex.results.export;

import io.clickhousex.clickhouse.rows.ResultColumn;
import io.clickhousex.core.ProductInfo;
import io.clickhousex.core.UserException;
import io.clickhousex.results.MiddleTruncation;
import io.clickhousex.results.TextRows;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.apache.commons.io.function.Uncheck;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.jspecify.annotations.Nullable;

/** One sheet of an .xlsx file, streamed. What does not fit a sheet is an error. */
final class SpreadsheetWriter implements TextRows.Listener {
    private static final int MAX_CELL_CHARS = 32_767;
    private static final int FLUSH_AT_CHARS = 100_000;

    /** So that rows of short cells are flushed too. */
    private static final int CHARS_PER_CELL = 20;

    private final PendingFile file;
    private OutputStream out;
    private Workbook workbook;
    private Worksheet sheet;
    private List<ResultColumn> columns = List.of();
    private List<SheetValue> kinds = List.of();
    private int row;
    private long heldChars;

    SpreadsheetWriter(PendingFile file) {
        this.file = file;
        startWorkbook();
    }

    private void startWorkbook() {
        row = 1;
        out = new BufferedOutputStream(file.restart(), 64 << 10);
        workbook = new Workbook(out, ProductInfo.NAME, null);
        sheet = workbook.newWorksheet("Result");
        sheet.freezePane(0, 1);
    }

    @Override
    public void columns(List<ResultColumn> all) {
        if (all.size() > Worksheet.MAX_COLS) {
            throw unfit("A sheet holds " + Worksheet.MAX_COLS + " columns");
        }
        if (!columns.isEmpty()) {
            startWorkbook();
        }
        columns = all;
        kinds = all.stream().map(SheetValue::of).toList();
        for (int i = 0; i < all.size(); i++) {
            put(SheetValue.TEXT, 0, i, all.get(i).name());
            // A date that is wider than its column shows as ####.
            sheet.width(i, Math.max(20, Math.min(60, all.get(i).name().length() + 2)));
        }
    }

    @Override
    public boolean row(List<@Nullable String> cells) {
        if (row == Worksheet.MAX_ROWS) {
            throw unfit("A sheet holds " + (Worksheet.MAX_ROWS - 1) + " rows");
        }
        for (int i = 0; i < cells.size(); i++) {
            String text = cells.get(i);
            if (text == null) {
                sheet.inlineString(row, i, (String) null);
            } else {
                put(kinds.get(i), row, i, text);
            }
            heldChars += CHARS_PER_CELL + (text == null ? 0 : text.length());
        }
        row++;
        if (heldChars > FLUSH_AT_CHARS) {
            Uncheck.run(sheet::flush);
            heldChars = 0;
        }
        return true;
    }

    @Override
    public void finish() throws IOException {
        workbook.finish();
        out.flush();
    }

    private void put(SheetValue kind, int at, int column, String text) {
        if (text.length() > MAX_CELL_CHARS) {
            throw unfit("A sheet's cell holds " + MAX_CELL_CHARS + " characters, and "
                    + MiddleTruncation.middle(columns.get(column).name(), 60) + " has more");
        }
        kind.put(sheet, at, column, text);
    }

    private static UserException unfit(String limit) {
        return new UserException(limit + ", so no file was written. Select less, or export .csv.");
    }
}
