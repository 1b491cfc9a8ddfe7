package io.clickhousex.catalog.files;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.function.Consumer;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;

/** A workbook whose cells a test types as one line of text. */
final class TypedWorkbook {
    private TypedWorkbook() {}

    static byte[] of(Consumer<Workbook> content) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (Workbook book = new Workbook(bytes, "test", "1.0")) {
            content.accept(book);
        }
        return bytes.toByteArray();
    }

    /** Rows end in a slash, and cells in a comma. */
    static Worksheet fill(Worksheet sheet, String table) {
        String[] rows = table.split("/", -1);
        for (int row = 0; row < rows.length; row++) {
            String[] cells = rows[row].split(",", -1);
            for (int column = 0; column < cells.length; column++) {
                if (cells[column].matches("\\d+(\\.\\d+)?")) {
                    sheet.value(row, column, new BigDecimal(cells[column]));
                } else if (!cells[column].isEmpty()) {
                    sheet.value(row, column, cells[column]);
                }
            }
        }
        return sheet;
    }
}
