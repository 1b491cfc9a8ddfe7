package io.clickhousex.catalog.files;

import io.clickhousex.catalog.files.layout.DelimitedLayout;
import io.clickhousex.catalog.files.layout.FileHead;
import io.clickhousex.catalog.files.layout.TypeGuessCheck;
import io.clickhousex.sql.FileRead;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The format and settings under which the engine splits a delimited file as a person would. */
record IntendedLayout(String format, Map<String, String> settings, List<String> causes) {
    private static final String HEADER = "its first line is a header";
    private static final Pattern ALL_QUOTED = Pattern.compile("(?:\"[^\"]*+\"|[,;|\\s])++");
    private static final Pattern EXPONENT = Pattern.compile("-?\\d(\\.\\d+)?[eE][-+]\\d{1,3}");
    private static final Pattern CODE = Pattern.compile("0\\d+|\\+\\d+|\\d{16,}|\\d+[eE]\\d+");

    /** Empty where the engine already does, the statement has chosen, or the file can be read in several ways. */
    static Optional<IntendedLayout> of(DataFile file, DataFile.Match match) {
        return file.recall("file layout", match, () -> find(file, match));
    }

    /** Whether it would only take away the names c1, c2 and so on, which the statement uses. */
    boolean isUnwantedBy(FileRead read) {
        return causes.get(0).startsWith(HEADER) && read.names().stream().anyMatch(name -> name.matches("c\\d+"));
    }

    FileRead applyTo(FileRead read) {
        return read.inFormat(format).withDefaults(settings);
    }

    /** Whether a column has numbers alone, and one of them is of that form. */
    private static boolean hasNumbers(DelimitedLayout layout, Predicate<String> form) {
        return IntStream.range(0, layout.width())
                .mapToObj(layout::cells)
                .anyMatch(cells -> cells.stream().allMatch(TypeGuessCheck::isNumber)
                        && cells.stream().anyMatch(form));
    }

    /** A code is safer as the text that the engine takes it for. */
    private static boolean holdsNoCode(DelimitedLayout layout) {
        return !hasNumbers(layout, CODE.asMatchPredicate());
    }

    private static Optional<IntendedLayout> find(DataFile file, DataFile.Match match) {
        FileHead sample = file.sample(Long.MAX_VALUE);
        if (sample.head().isBlank() || sample.isUtf16()) {
            return Optional.empty();
        }
        DelimitedCheck check = DelimitedCheck.of(file, sample, GuessCheck.columns(file, match));
        DelimitedLayout layout = check.layout();
        List<String> causes = check.layoutCauses();
        // With a byte order mark, the format may be the guard's choice and not the caller's.
        boolean mayLeaveTsv = !check.hasBackslash() && (file.read().format().isEmpty() || sample.hasByteOrderMark());
        Optional<String> notTsv = check.notTsv().filter(cause -> mayLeaveTsv);
        notTsv.ifPresent(causes::add);
        boolean tsv = check.isTabbedTsv() && notTsv.isEmpty();
        if (check.doubtsHeader()) {
            causes.add(HEADER + " (if it is data, add SETTINGS input_format_" + (tsv ? "tsv" : "csv")
                    + "_detect_header = 0)");
        } else if (causes.isEmpty() && check.missesHeader()) {
            causes.add(HEADER);
        }
        Map<String, String> settings = new TreeMap<>();
        if (file.hasGuessedTypes() && holdsNoCode(layout)) {
            if (ALL_QUOTED.matcher(sample.head()).matches()
                    && hasNumbers(layout, TypeGuessCheck::isNumber)
                    && (notTsv.isPresent() || !check.isTabbedTsv())) {
                causes.add("its numbers are in quotes");
                settings.put("input_format_csv_try_infer_numbers_from_strings", "1");
            }
            if (hasNumbers(layout, EXPONENT.asMatchPredicate())) {
                causes.add("its numbers have exponents");
                settings.put("input_format_try_infer_exponent_floats", "1");
            }
        }
        String given = file.read().settings().getOrDefault(DelimitedCheck.DELIMITER, "" + layout.delimiter());
        if (causes.isEmpty()
                || layout.hasShortTop()
                || !given.equals("" + layout.delimiter())
                || (check.missesTitle() && !layout.hasPlainTitle())) {
            return Optional.empty();
        }
        if (tsv && check.notTsv().isPresent()) {
            return Optional.empty();
        }
        if (!tsv) {
            settings.put(DelimitedCheck.DELIMITER, given);
        }
        if (!tsv && layout.delimiter() == '\t') {
            settings.put("input_format_csv_allow_whitespace_or_tab_as_delimiter", "1");
        }
        if (check.missesTitle()) {
            settings.put(tsv ? "input_format_tsv_skip_first_lines" : DelimitedCheck.SKIP, "" + layout.titleRows());
        }
        boolean named = check.promisesHeader()
                || (layout.hasPlainHeader() && !check.refusesHeader())
                || check.missesTitle()
                || (sample.hasByteOrderMark() && layout.top().stream().noneMatch(TypeGuessCheck::isNumber));
        return Optional.of(new IntendedLayout((tsv ? "TSV" : "CSV") + (named ? "WithNames" : ""), settings, causes));
    }
}
