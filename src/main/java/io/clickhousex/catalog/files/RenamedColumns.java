package io.clickhousex.catalog.files;

import static java.util.stream.Collectors.toSet;

import io.clickhousex.catalog.files.layout.DelimitedLayout;
import io.clickhousex.clickhouse.rows.ResultColumn;
import io.clickhousex.sql.FileRead;
import io.clickhousex.sql.FileRereading;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Reads a file whose header the engine cannot use, because a name comes twice or is not UTF-8. */
final class RenamedColumns {
    private RenamedColumns() {}

    static boolean isUtf8(String name) {
        return name.indexOf(0xFFFD) < 0;
    }

    /** Empty unless the header is at fault, and the same in every file. */
    static Optional<FileRereading> of(DataFile file, List<DataFile.Match> matches, List<String> causes) {
        DelimitedCheck check = DelimitedCheck.of(file.part(matches.get(0)));
        DelimitedLayout layout = check.layout();
        List<String> header = layout.top();
        if (areUsable(header)
                || file.read().givesColumns()
                || check.sample().isUtf16()
                || !(check.promisesHeader() || (layout.hasPlainHeader() && !check.refusesHeader()))
                || file.read().skippedLines() != layout.titleRows()
                || !matches.stream()
                        .skip(1)
                        .allMatch(match -> DelimitedCheck.of(file.part(match))
                                .layout()
                                .top()
                                .equals(header))) {
            return Optional.empty();
        }
        String format = file.kind() == DataFile.Kind.TABS ? "TSV" : "CSV";
        List<String> names = distinct(header);
        DataFile body = body(file, format, names, layout.titleRows() + 1);
        // A spreadsheet saves columns that were once used. By name, the engine passes over them.
        boolean byName =
                areUsable(header.stream().filter(name -> !name.isEmpty()).toList())
                        && IntStream.range(0, header.size())
                                .allMatch(i -> !header.get(i).isEmpty()
                                        || layout.cells(i).isEmpty());
        List<String> all = header.stream().distinct().count() == header.size()
                ? causes
                : BlankLines.with(
                        causes,
                        byName
                                ? "its columns without a name are left out"
                                : "its repeated or empty names are numbered");
        Optional<FileRereading> found = body.columnsOrNone(Map.of()).isEmpty()
                ? BlankLines.passOver(body, matches, all)
                : Optional.of(new FileRereading(body.read(), all));
        return found.flatMap(how -> {
            List<ResultColumn> guessed = new DataFile(file.call(), how.read()).columns();
            if (guessed.size() < header.size()
                    || !guessed.stream()
                            .skip(header.size())
                            .allMatch(column -> file.part(matches.get(0)).liesUnder(column.name()))) {
                return Optional.empty();
            }
            List<ResultColumn> columns = IntStream.range(0, header.size())
                    .filter(i -> !byName || !header.get(i).isEmpty())
                    .mapToObj(i -> new ResultColumn(names.get(i), guessed.get(i).type()))
                    .toList();
            FileRead sent = file.readAs(file.argumentsWith(DataFile.structure(columns)))
                    .read()
                    .inFormat(format + "WithNames")
                    .withDefaults(Map.of(DelimitedCheck.BY_NAME, byName ? "1" : "0"))
                    .withDefaults(how.filled().isEmpty() ? Map.of() : BlankLines.UNEVEN);
            List<String> filled = how.filled().isEmpty()
                    ? List.of()
                    : columns.stream().map(ResultColumn::name).toList();
            return Optional.of(new FileRereading(how.read(), sent, filled, how.causes()));
        });
    }

    /** The rows below the header. The checks know their columns as c1, c2 and so on. */
    private static DataFile body(DataFile file, String format, List<String> names, int skipped) {
        FileRead read = file.read().inFormat(format);
        Map<String, String> settings = new TreeMap<>(read.settings());
        settings.putAll(BlankLines.NO_HEADER);
        settings.put("input_format_" + format.toLowerCase(Locale.ROOT) + "_skip_first_lines", "" + skipped);
        Set<String> used = IntStream.range(0, names.size())
                .filter(i -> read.uses(names.get(i)))
                .mapToObj(i -> "c" + (i + 1))
                .collect(toSet());
        return new DataFile(file.call(), new FileRead(read.path(), read.arguments(), settings, used));
    }

    private static boolean areUsable(List<String> names) {
        return names.stream().filter(RenamedColumns::isUtf8).distinct().count() == names.size();
    }

    /** A second val becomes val_2, and an empty name in third place c3. */
    private static List<String> distinct(List<String> header) {
        Set<String> names = new LinkedHashSet<>();
        for (String written : header) {
            String stem = written.isEmpty() ? "c" + (names.size() + 1) : written;
            String name = stem;
            for (int n = 2; names.contains(name) || (!name.equals(written) && header.contains(name)); n++) {
                name = stem + "_" + n;
            }
            names.add(name);
        }
        return List.copyOf(names);
    }
}
