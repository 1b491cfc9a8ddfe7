package io.clickhousex.catalog.files.workbook;

import io.clickhousex.catalog.CompactText;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.core.UserException;
import io.clickhousex.results.FileFaults;
import io.clickhousex.sql.lex.SqlQuoting;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.dhatim.fastexcel.reader.Sheet;

/** Converts one sheet of each of some workbooks to one table. A first pass finds the types, and a second writes the rows. */
final class SheetConversion {
    static final String FILE_COLUMN = "_file";

    private static final Pattern TOTAL =
            Pattern.compile("(?iu)\\s*(grand |sub)?(totals?|sum|summe|gesamt|totale|totaal|итого|合计|合計)\\s*:?\\s*");

    private final GatewayCall call;
    private final String sheetName;
    private final boolean namesFile;
    private final boolean mayHaveHeader;
    private final Map<String, SheetColumn> columns = new LinkedHashMap<>();
    private final List<Finding> findings = new ArrayList<>();

    /** The column is empty for what concerns the whole sheet. */
    record Finding(String column, String text) {}

    /** What is kept beside the rows. */
    record Converted(Map<String, String> types, List<Finding> findings) {}

    /** A sheet's columns by their index in it. */
    private record Layout(WorkbookFile file, SheetHeader header, Map<Integer, SheetColumn> columns) {}

    /** An empty name stands for the first sheet. */
    SheetConversion(GatewayCall call, String sheetName, boolean namesFile, boolean mayHaveHeader) {
        this.call = call;
        this.sheetName = sheetName;
        this.namesFile = namesFile;
        this.mayHaveHeader = mayHaveHeader;
    }

    Converted write(List<WorkbookFile> files, String shown, DataOutputStream out) {
        List<Layout> layouts = files.stream()
                .map(file -> OpenWorkbook.read(call, file, book -> survey(file, book, files.size() == 1)))
                .toList();
        Map<String, String> types = new LinkedHashMap<>();
        for (Layout layout : layouts) {
            Set<String> names = Set.copyOf(layout.header().names().values());
            if (!names.equals(Set.copyOf(layouts.get(0).header().names().values()))) {
                throw layout.file()
                        .refused("has other columns than " + files.get(0).shown() + ". Read them one by one.");
            }
            layout.columns().keySet().stream()
                    .map(layout.header()::name)
                    .forEach(name -> types.put(name, column(name).type()));
        }
        types.keySet()
                .forEach(name -> column(name)
                        .findings()
                        .forEach(text -> findings.add(new Finding(name, "In " + shown + ", " + text))));
        List<String> names = List.copyOf(types.keySet());
        boolean addsFile = namesFile && types.putIfAbsent(FILE_COLUMN, "Nullable(String)") == null;
        layouts.forEach(
                layout -> OpenWorkbook.read(call, layout.file(), book -> copy(book, layout, names, addsFile, out)));
        return new Converted(types, findings);
    }

    /** Several files must have the same header, which leaves no doubt about it. */
    private Layout survey(WorkbookFile file, OpenWorkbook book, boolean isAlone) throws IOException {
        Sheet sheet = book.sheet(sheetName);
        List<Sheet> others = book.sheets().stream()
                .filter(other -> !other.equals(sheet) && !OpenWorkbook.isHidden(other))
                .toList();
        String choice = others.isEmpty()
                ? ""
                : " It also has " + OpenWorkbook.names(others) + "; name one as in " + StringUtils.chop(file.shown())
                        + " :: " + SqlQuoting.literal(others.get(0).getName()).substring(1) + ".";
        String name = SqlQuoting.literal(sheet.getName());
        List<SheetRow> head = book.head(sheet);
        if (head.isEmpty()) {
            throw file.refused("has nothing in its sheet " + name + "." + choice);
        }
        SheetHeader header = SheetHeader.of(head, mayHaveHeader);
        if (sheetName.isEmpty() && !others.isEmpty()) {
            note(file, "stands for its first sheet, " + name + "." + choice);
        }
        if (isAlone && header.isInDoubt(head)) {
            note(
                    file,
                    "has its first row, "
                            + SqlQuoting.literal(CompactText.prose(
                                    String.join(", ", header.names().values()), 40))
                            + ", read as a header. If it is data, add SETTINGS " + WorkbookSheets.DETECT_HEADER
                            + " = 0.");
        }
        if (mayHaveHeader && header.names().isEmpty()) {
            note(file, "has no header, so its columns are c1, c2 and so on.");
        }
        if (header.titles() > 0) {
            note(
                    file,
                    "was read from row " + head.get(header.titles()).number()
                            + " on, below what was taken for a title.");
        }
        Map<Integer, SheetColumn> own = new TreeMap<>();
        header.names().forEach((index, given) -> own.put(index, column(given)));
        SheetRow last = head.get(0);
        try (Stream<SheetRow> rows = book.rows(sheet)) {
            for (Iterator<SheetRow> data = rows.skip(header.rows()).iterator(); data.hasNext(); ) {
                last = data.next();
                for (int index = 0; index < last.cells().size(); index++) {
                    if (last.at(index).hasValue() || own.containsKey(index)) {
                        own.computeIfAbsent(index, unnamed -> column(header.name(unnamed)))
                                .see(last.at(index), last.number());
                    }
                }
            }
        }
        if (own.isEmpty()) {
            throw file.refused("has only errors in its sheet " + name + ".");
        }
        String label = last.at(last.start()).text();
        if (last.number() > head.get(header.titles()).number()
                && TOTAL.matcher(label).matches()) {
            note(
                    file,
                    "ends in the row " + SqlQuoting.literal(label) + ", which a sum would count again. Filter it out.");
        }
        return new Layout(file, header, own);
    }

    private Layout copy(OpenWorkbook book, Layout layout, List<String> names, boolean addsFile, DataOutputStream out)
            throws IOException {
        Map<String, Integer> indexes = new HashMap<>();
        layout.columns().keySet().forEach(index -> indexes.put(layout.header().name(index), index));
        int[] order = names.stream()
                .mapToInt(name -> indexes.getOrDefault(name, Integer.MAX_VALUE))
                .toArray();
        List<SheetColumn> writers = names.stream().map(name -> column(name)).toList();
        SheetCell fileName = new SheetCell(
                SheetCell.Kind.TEXT,
                StringUtils.substringAfterLast(layout.file().path(), '/'));
        SheetColumn fileColumn = new SheetColumn(FILE_COLUMN);
        try (Stream<SheetRow> rows = book.rows(book.sheet(sheetName))) {
            for (Iterator<SheetRow> data = rows.skip(layout.header().rows()).iterator(); data.hasNext(); ) {
                SheetRow row = data.next();
                try {
                    for (int i = 0; i < order.length; i++) {
                        writers.get(i).write(row.at(order[i]), out);
                    }
                    if (addsFile) {
                        fileColumn.write(fileName, out);
                    }
                } catch (IOException e) {
                    throw unwritable(e);
                }
            }
        }
        return layout;
    }

    static UserException unwritable(IOException fault) {
        return new UserException("The sheet cannot be saved in the temporary folder: " + FileFaults.cause(fault) + ".");
    }

    private SheetColumn column(String name) {
        return columns.computeIfAbsent(name, SheetColumn::new);
    }

    private void note(WorkbookFile file, String text) {
        findings.add(new Finding("", file.shown() + " " + text));
    }
}
