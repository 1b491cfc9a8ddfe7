package io.clickhousex.advice.check.functions;

import static io.clickhousex.advice.model.SqlFragment.sql;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.check.CallCheck;
import io.clickhousex.advice.check.CheckedQuery;
import io.clickhousex.advice.check.Mend;
import io.clickhousex.advice.check.Note;
import io.clickhousex.advice.model.Constant;
import io.clickhousex.advice.model.FunctionCall;
import io.clickhousex.advice.model.Select;
import io.clickhousex.advice.model.SqlFragment;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** In the pattern of {@code formatDateTime}, {@code %M} is the month's name, and letters without a percent sign are text. */
public final class DatePatternCheck implements CallCheck {
    private static final Pattern MINUTES = Pattern.compile("(?<=%[HIhkl].?)%[Mm]|%M(?=.?%[Ss])");
    private static final Pattern LETTERS =
            Pattern.compile("(?i)yyyy|yy|hh24|hh12|hh|mmmm|mmm|month|mon|mm|mi|dd|ss|eeee|eee");

    @Override
    public String subject() {
        return "date patterns";
    }

    @Override
    public boolean suspects(CheckedQuery query) {
        return query.words().has("(formatdatetime|date_format|from_?unixt|parsedatetime(?!\\d*best)|str_to_date)\\w*")
                && (query.words().has("\\w+injodasyntax")
                        || query.reached().texts().stream()
                                .anyMatch(tokens -> IntStream.range(0, tokens.size())
                                        .anyMatch(i -> !tokens.isName(i)
                                                && !mended(tokens.value(i)).equals(tokens.value(i)))));
    }

    @Override
    public Optional<Note> inspect(CheckedQuery query, Select select, FunctionCall call) {
        if (!call.calls("(formatDateTime|date_format|from_?UnixT|parseDateTime(?!\\d*Best)|str_to_date).*")
                || call.arguments().size() < 2
                || !(call.argument(1) instanceof Constant constant)) {
            return Optional.empty();
        }
        String pattern = constant.text();
        boolean isJoda = call.calls(".*InJodaSyntax.*");
        boolean hasCodes = pattern.matches(".*%\\w.*");
        String meant = !isJoda ? mended(pattern) : hasCodes ? pattern : mendedJoda(pattern);
        if (meant.equals(pattern) && !(isJoda && hasCodes)) {
            return Optional.empty();
        }
        FunctionCall plain = hasCodes ? call.named(call.function().replace("InJodaSyntax", "")) : call;
        String cause = isJoda
                ? (hasCodes
                        ? "A Joda pattern has no % codes"
                        : "In Joda, MM is the month, mm the minute and DD the day of the year")
                : hasCodes ? "%M and %m are the month in ClickHouse" : "A pattern without % is plain text";
        String mend = isJoda && hasCodes ? "Use " + plain.function() + "." : "Write " + NoteText.quoted(meant) + ".";
        return new Mend(select, call, plain.withArgument(1, SqlFragment.text(meant)))
                .showing(sql("ifNull(toString(%s), 'NULL')", call))
                .measure(query)
                .map(effect -> effect.note(
                        cause + ", so " + NoteText.quoted(pattern) + " gives " + effect.example() + ".",
                        cause + ", so " + NoteText.quoted(pattern) + " may not give what is meant.",
                        mend));
    }

    private static String mendedJoda(String pattern) {
        return pattern.replaceAll("(?<=[yY]{2}[-/.])mm|mm(?=[-/.][dDyY])", "MM")
                .replaceAll("(?<=[Hh]{2}:)MM", "mm")
                .replaceAll("(?<!D)DD(?!D)", "dd");
    }

    /** In ClickHouse's codes. Two m's are the minutes after an hour, and otherwise the month. */
    private static String mended(String pattern) {
        if (pattern.contains("%")) {
            return MINUTES.matcher(pattern).replaceAll("%i");
        }
        boolean isPattern = !LETTERS.matcher(pattern).replaceAll("").matches("(?s).*[A-SU-Ya-z].*");
        return !isPattern
                ? pattern
                : LETTERS.matcher(pattern).replaceAll(code -> switch (code.group()
                        .toLowerCase(Locale.ROOT)) {
                    case "yyyy" -> "%Y";
                    case "yy" -> "%y";
                    case "mmmm", "month" -> "%M";
                    case "mmm", "mon" -> "%b";
                    case "mm" ->
                        pattern.substring(0, code.start()).matches("(?i).*hh(24|12)?.?")
                                        || pattern.startsWith(":", code.end())
                                ? "%i"
                                : "%m";
                    case "mi" -> "%i";
                    case "dd" -> "%d";
                    case "ss" -> "%S";
                    case "eeee" -> "%W";
                    case "eee" -> "%a";
                    default -> code.group().matches("hh|(?i)hh12") ? "%I" : "%H";
                });
    }
}
