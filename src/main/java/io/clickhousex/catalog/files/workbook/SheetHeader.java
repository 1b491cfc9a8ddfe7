package io.clickhousex.catalog.files.workbook;

import io.clickhousex.catalog.files.layout.HeaderSearch;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/**
 * Where a sheet's table starts, and what its columns are called.
 *
 * @param titles how many of the sheet's rows stand above the table
 * @param names by the index of the column; none if the table has no header
 */
record SheetHeader(int titles, Map<Integer, String> names) {
    /** How many rows tell. */
    static final int ROWS = 40;

    private static final int MOST_TITLES = 10;

    /** As programs write them above an export. */
    private static final Pattern REMARK = Pattern.compile("#\\h.*|[\\p{L} ]+:\\h.+");

    /** A letter follows a digit, as it seldom does in a name such as address2. */
    private static final String RANDOM_ID = "(?=.*\\d[A-Za-z])[\\w-]{6,}";

    private static final Pattern UUID_OR_ADDRESS =
            Pattern.compile("\\p{XDigit}{8}(-?\\p{XDigit}{4}){6,}|\\S+@\\S+\\.\\w+");

    /** @param mayHaveNames false if the caller has said that the table's first row is data */
    static SheetHeader of(List<SheetRow> head, boolean mayHaveNames) {
        int titles = 0;
        for (int row = 1; row < Math.min(head.size(), MOST_TITLES + 1); row++) {
            titles = startsTable(head, row) ? row : titles;
        }
        Map<Integer, String> names = new TreeMap<>();
        if (mayHaveNames && !head.isEmpty() && isHeader(head.get(titles), head.subList(titles + 1, head.size()))) {
            List<SheetCell> cells = head.get(titles).cells();
            for (int column = 0; column < cells.size(); column++) {
                if (cells.get(column).hasValue()) {
                    names.put(
                            column,
                            unused(
                                    StringUtils.normalizeSpace(cells.get(column).text())
                                            .strip(),
                                    names.values()));
                }
            }
        }
        return new SheetHeader(titles, names);
    }

    /** Whether the row that was taken for the header could as well be data, as in a list of names. */
    boolean isInDoubt(List<SheetRow> head) {
        SheetRow row = head.get(titles);
        List<SheetRow> below = head.subList(titles + 1, head.size());
        boolean namesPeriods =
                row.values().stream().filter(cell -> !cell.isText()).count() > 1;
        List<Integer> telling = names.keySet().stream()
                .filter(column -> !HeaderSearch.marksMissingValue(row.at(column).text())
                        && !isAsLong(row.at(column).text(), texts(column, below)))
                .toList();
        return !names.isEmpty()
                && !namesPeriods
                && names.keySet().stream().noneMatch(column -> namesValues(row.at(column), column, below))
                && !HeaderSearch.isPlain(
                        cells(row, telling),
                        below.stream().map(data -> cells(data, telling)).toList());
    }

    private static boolean namesValues(SheetCell name, int column, List<SheetRow> below) {
        return HeaderSearch.isUsualName(name.text().strip().replace(' ', '_'))
                || (name.isText()
                        && !HeaderSearch.marksMissingValue(name.text())
                        && below.stream()
                                .anyMatch(data -> data.at(column).hasValue()
                                        && !data.at(column).isText()));
    }

    private static List<String> cells(SheetRow row, List<Integer> columns) {
        return columns.stream().map(column -> row.at(column).text()).toList();
    }

    private static List<String> texts(int column, List<SheetRow> rows) {
        return rows.stream()
                .map(row -> row.at(column))
                .filter(SheetCell::hasValue)
                .map(SheetCell::text)
                .toList();
    }

    /** Random ids share little but their length. */
    private static boolean isAsLong(String text, List<String> others) {
        return others.size() > 1 && others.stream().allMatch(other -> other.length() == text.length());
    }

    /** How many of the sheet's rows are not data. */
    int rows() {
        return titles + (names.isEmpty() ? 0 : 1);
    }

    String name(int column) {
        String given = names.get(column);
        return given == null ? unused("c" + (column + 1), names.values()) : given;
    }

    private static String unused(String name, Collection<String> taken) {
        String free = name;
        for (int copy = 2; taken.contains(free); copy++) {
            free = name + "_" + copy;
        }
        return free;
    }

    /** Whether all rows above this one are titles: words that are much narrower than the table, or set off from it. */
    private static boolean startsTable(List<SheetRow> head, int index) {
        SheetRow row = head.get(index);
        List<SheetRow> above = head.subList(0, index);
        List<SheetRow> below = head.subList(index + 1, head.size());
        boolean isSetOff = row.number() > above.get(index - 1).number() + 1;
        int width = row.width();
        if (head.stream().allMatch(any -> any.width() == 1)) {
            return startsColumn(above, row, below, isSetOff);
        }
        int usual = below.stream()
                .mapToInt(SheetRow::width)
                .sorted()
                .skip(below.size() / 2)
                .findFirst()
                .orElse(0);
        if (width < 2 || usual == 1 || usual > width + 1 || !(row.isAllWords() || isHeader(row, below))) {
            return false;
        }
        int widestTitle =
                row.isAllWords() && isSetOff && width > 2 ? Math.max(2, width / 2) : Math.max(1, (width - 1) / 2);
        return above.stream()
                .allMatch(title -> title.width() <= widestTitle
                        // A table of two columns may leave the first without a name.
                        && (width > 2 || isSetOff || title.start() <= row.start()));
    }

    /** In a single column only the kind of the values, remarks, or a phrase and a gap tell a title from the header. */
    private static boolean startsColumn(List<SheetRow> above, SheetRow row, List<SheetRow> below, boolean isSetOff) {
        return row.isAllWords()
                && !below.isEmpty()
                && above.stream().allMatch(SheetRow::isAllWords)
                && (below.stream().noneMatch(SheetRow::isAllWords)
                        || (above.stream().allMatch(SheetHeader::isRemark)
                                && !isRemark(row)
                                && (above.size() > 1
                                        || above.get(0).values().get(0).text().startsWith("#"))
                                && below.stream().noneMatch(SheetHeader::isRemark))
                        || (isSetOff
                                && above.size() <= 2
                                && above.get(0).values().get(0).text().strip().contains(" ")));
    }

    private static boolean isRemark(SheetRow row) {
        return REMARK.matcher(row.values().get(0).text().strip()).matches();
    }

    /** Whether the text is an id, such as C-1001, of the same form as all those under it. */
    private static boolean startsIds(String text, int column, List<SheetRow> below) {
        List<String> others = texts(column, below);
        List<String> forms = others.stream().map(SheetHeader::idForm).distinct().toList();
        if (text.matches(RANDOM_ID) && isAsLong(text, others)) {
            return true;
        }
        // A plain number, such as a year, may well name a column of numbers.
        return !text.matches("[1-9][\\d./-]*") && !idForm(text).equals(text) && forms.equals(List.of(idForm(text)));
    }

    private static String idForm(String text) {
        return UUID_OR_ADDRESS.matcher(text).matches()
                ? (text.contains("@") ? "@" : "#")
                : text.replaceAll("\\d+", "#");
    }

    /** Besides words, a header may hold years or dates in rising order. */
    private static boolean isHeader(SheetRow row, List<SheetRow> below) {
        if (row.isAllWords()) {
            return IntStream.range(0, row.cells().size())
                    .noneMatch(column -> startsIds(row.at(column).text(), column, below));
        }
        List<SheetCell> others =
                row.values().stream().filter(cell -> !cell.isText()).toList();
        List<String> periods = others.stream().map(SheetCell::text).toList();
        boolean arePeriods = periods.stream().allMatch(text -> text.matches("(19|20)\\d\\d(-.*)?"))
                && periods.equals(periods.stream().distinct().sorted().toList());
        boolean differsFromData = !below.isEmpty()
                && IntStream.range(0, row.cells().size())
                        .anyMatch(column -> row.at(column).hasValue()
                                && below.stream()
                                        .anyMatch(data -> data.at(column).hasValue())
                                && below.stream()
                                        .noneMatch(
                                                data -> shape(data.at(column)).equals(shape(row.at(column)))));
        return arePeriods && differsFromData;
    }

    private static String shape(SheetCell cell) {
        return cell.kind() == SheetCell.Kind.WHOLE && cell.text().matches("(19|20)\\d\\d")
                ? "year"
                : cell.kind().name();
    }
}
