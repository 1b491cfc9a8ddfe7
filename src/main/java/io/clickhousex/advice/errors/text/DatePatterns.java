package io.clickhousex.advice.errors.text;

import static java.util.stream.Collectors.toMap;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns the date patterns of other databases into those of {@code formatDateTime}. Empty if a field has no equal. */
final class DatePatterns {
    private static final Map<String, String> POSTGRES = pairs("""
            YYYY %Y IYYY %G YY %y MM %m DDD %j DD %d HH24 %H HH12 %I HH %I MI %i SS %S US %f IW %V ID %u Q %Q AM %p PM %p
            FMMonth %M Month %M Mon %b FMDay %W Day %W Dy %a T T % %%""");
    private static final Pattern POSTGRES_FIELD = Pattern.compile(
            "\"[^\"%]*\"|(?:FM)?(?:Month|Day)|Mon|Dy|(?i:[IY]YYY|YY|MM|DDD?|HH(?:24|12)?|MI|SS|US|I[WD]|[AP]M)|[A-Za-z%09]");

    /** The fields that are left out mean the same in both. */
    private static final Map<String, String> STRFTIME = pairs("%M %i %B %M %A %W %h %b %E4Y %Y");

    private static final Pattern STRFTIME_FIELD = Pattern.compile("%(?:E4Y|.)");

    private DatePatterns() {}

    static Optional<String> ofPostgres(String pattern) {
        return converted(
                pattern,
                POSTGRES_FIELD,
                field -> field.startsWith("\"")
                        ? field.replace("\"", "")
                        : POSTGRES.getOrDefault(field, POSTGRES.get(field.toUpperCase(Locale.ROOT))));
    }

    /** The patterns of C, which BigQuery and DuckDB follow. */
    static Optional<String> ofStrftime(String pattern) {
        return pattern.contains("%")
                ? converted(
                        pattern,
                        STRFTIME_FIELD,
                        field -> field.matches("%[YymdeHISpabjuwVGgFTRDQCfz%]") ? field : STRFTIME.get(field))
                : Optional.empty();
    }

    private static Optional<String> converted(
            String pattern, Pattern fields, Function<String, @Nullable String> equal) {
        StringBuilder converted = new StringBuilder();
        Matcher field = fields.matcher(pattern);
        while (field.find()) {
            String ours = equal.apply(field.group());
            if (ours == null) {
                return Optional.empty();
            }
            field.appendReplacement(converted, Matcher.quoteReplacement(ours));
        }
        return Optional.of(field.appendTail(converted).toString());
    }

    private static Map<String, String> pairs(String text) {
        String[] words = text.split("\\s+", -1);
        return IntStream.range(0, words.length / 2).boxed().collect(toMap(i -> words[2 * i], i -> words[2 * i + 1]));
    }
}
