package io.clickhousex.sql.settings;

import java.util.Locale;
import java.util.Optional;

/** What a setting's value may look like. None of these forms can hold SQL or a path. */
enum ValueForm {
    FLAG("0 or 1"),
    COUNT("a whole number"),
    SECONDS("a number of seconds"),
    OVERFLOW_MODE("'throw' or 'break'"),
    SET_MODE("'ALL' or 'DISTINCT'"),
    TIME_ZONE("a zone such as 'Europe/Berlin'"),
    ALGORITHMS("names such as 'grace_hash,hash'"),
    INDEX_NAMES("names such as 'by_user,by_day'");

    /** Beyond any real limit, and short of an overflow in the engine. */
    private static final double MOST_COUNT = 1e18;

    private static final double MOST_SECONDS = 1e9;

    /** The engine would round a far shorter time to zero, which means no limit. */
    private static final double LEAST_SECONDS = 0.001;

    final String expected;

    ValueForm(String expected) {
        this.expected = expected;
    }

    /** The value as the server spells it, or nothing if it has another form. */
    Optional<String> read(String text) {
        String lower = text.toLowerCase(Locale.ROOT);
        return switch (this) {
            case FLAG -> matching(lower, "[01]|true|false").map(flag -> flag.matches("1|true") ? "1" : "0");
            case COUNT ->
                amount(text)
                        .filter(count -> count == Math.rint(count))
                        .map(count -> SettingAmounts.text(Math.min(count, MOST_COUNT)));
            case SECONDS ->
                amount(text)
                        .map(time -> SettingAmounts.text(
                                time == 0 ? 0 : Math.max(LEAST_SECONDS, Math.min(time, MOST_SECONDS))));
            case OVERFLOW_MODE -> matching(lower, "throw|break");
            case SET_MODE -> matching(text.toUpperCase(Locale.ROOT), "ALL|DISTINCT|");
            case TIME_ZONE -> matching(text, "([A-Za-z][\\w/+:-]{0,63})?");
            case ALGORITHMS -> matching(lower.replace(" ", ""), "[a-z_,]{1,200}");
            case INDEX_NAMES -> matching(text, "[\\p{L}\\w ,.`\"-]{0,1000}");
        };
    }

    private static Optional<Double> amount(String text) {
        return SettingAmounts.parse(text).stream().boxed().findFirst();
    }

    private static Optional<String> matching(String text, String form) {
        return Optional.of(text).filter(value -> value.matches(form));
    }
}
