package io.clickhousex.sql.settings;

import io.clickhousex.core.UserException;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.EnumUtils;

/** The settings that a read's closing SETTINGS clause may name. */
public enum AllowedSetting {
    MAX_EXECUTION_TIME(Kind.LIMIT, ValueForm.SECONDS),
    MAX_ESTIMATED_EXECUTION_TIME(Kind.LIMIT, ValueForm.SECONDS),
    TIMEOUT_BEFORE_CHECKING_EXECUTION_SPEED(Kind.LIMIT, ValueForm.SECONDS),
    MAX_ROWS_TO_READ(Kind.LIMIT, ValueForm.COUNT),
    MAX_BYTES_TO_READ(Kind.LIMIT, ValueForm.COUNT),
    MAX_RESULT_ROWS(Kind.LIMIT, ValueForm.COUNT),
    RESULT_OVERFLOW_MODE(Kind.LIMIT, ValueForm.OVERFLOW_MODE),
    MAX_MEMORY_USAGE(Kind.LIMIT, ValueForm.COUNT),

    JOIN_USE_NULLS(
            "Select toNullable(col) in a subquery on the side that may be unmatched; for rows with no match, use LEFT ANTI JOIN.",
            "Write ifNull(col, 0) or ifNull(col, '') for the columns of the side that may be unmatched."),
    GROUP_BY_USE_NULLS(
            "Group by toNullable(key), or tell subtotals by grouping(key).",
            "Select ifNull(key, 0) or ifNull(key, '')."),
    AGGREGATE_FUNCTIONS_NULL_FOR_EMPTY("Add OrNull to each aggregate, as in sumOrNull(x).", "Write ifNull(sum(x), 0)."),
    TRANSFORM_NULL_IN("Write x IN (…) OR x IS NULL.", "Write x IN (…) AND x IS NOT NULL."),
    PREFER_COLUMN_NAME_TO_ALIAS(ValueForm.FLAG, "Give each alias a name that no column has."),
    FINAL(
            "Write FINAL after each table's name.",
            "It reads every table with FINAL; for unmerged rows, use another profile."),
    SESSION_TIMEZONE(
            ValueForm.TIME_ZONE,
            "Name the zone in the query, as in toDate(ts, '%1$s') or toDateTime('2026-01-31 12:00:00', '%1$s')."),
    UNION_DEFAULT_MODE(ValueForm.SET_MODE, "Write UNION %s."),
    INTERSECT_DEFAULT_MODE(ValueForm.SET_MODE, "Write INTERSECT %s."),
    EXCEPT_DEFAULT_MODE(ValueForm.SET_MODE, "Write EXCEPT %s."),
    JOINED_SUBQUERY_REQUIRES_ALIAS(ValueForm.FLAG, "Give each joined subquery an alias, as in (SELECT …) AS s."),

    JOIN_ALGORITHM(Kind.PLAN, ValueForm.ALGORITHMS),
    MAX_BYTES_BEFORE_EXTERNAL_GROUP_BY(Kind.PLAN, ValueForm.COUNT),
    MAX_BYTES_BEFORE_EXTERNAL_SORT(Kind.PLAN, ValueForm.COUNT),
    MAX_BYTES_BEFORE_EXTERNAL_JOIN(Kind.PLAN, ValueForm.COUNT),
    FORCE_DATA_SKIPPING_INDICES(Kind.PLAN, ValueForm.INDEX_NAMES),
    IGNORE_DATA_SKIPPING_INDICES(Kind.PLAN, ValueForm.INDEX_NAMES),
    FORCE_OPTIMIZE_PROJECTION(Kind.PLAN, ValueForm.FLAG);

    /** What a setting can change. */
    public enum Kind {
        LIMIT,
        MEANING,
        PLAN
    }

    private final Kind kind;
    private final ValueForm form;
    private final String rewrite;
    private final String rewriteForZero;

    AllowedSetting(Kind kind, ValueForm form) {
        this(kind, form, "", "");
    }

    AllowedSetting(String rewrite, String rewriteForZero) {
        this(Kind.MEANING, ValueForm.FLAG, rewrite, rewriteForZero);
    }

    AllowedSetting(ValueForm form, String rewrite) {
        this(Kind.MEANING, form, rewrite, rewrite);
    }

    AllowedSetting(Kind kind, ValueForm form, String rewrite, String rewriteForZero) {
        this.kind = kind;
        this.form = form;
        this.rewrite = rewrite;
        this.rewriteForZero = rewriteForZero;
    }

    /** In any case. */
    public static Optional<AllowedSetting> named(String name) {
        return Optional.ofNullable(EnumUtils.getEnumIgnoreCase(AllowedSetting.class, name));
    }

    /** Every name, for a refusal. */
    public static String listed() {
        return Stream.of(values())
                .map(setting -> setting.key().replaceAll("(?<=_external_).+|.+(?=_default_mode)", "*"))
                .distinct()
                .collect(Collectors.joining(", "));
    }

    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    public Kind kind() {
        return kind;
    }

    /** For a setting of meaning, how to get the same result without it. */
    public String rewrite(String value) {
        return (value.equals("0") ? rewriteForZero : rewrite).formatted(value);
    }

    /** The value as the server spells it. Throws a {@link UserException} for one that the setting may not have. */
    public String read(String text) {
        String value = form.read(text)
                .orElseThrow(() -> new UserException("The setting " + key() + " takes " + form.expected + "."));
        // A delay of 0 is taken, as agents are taught to send it. It is never passed on.
        if (kind == Kind.LIMIT && value.equals("0") && this != TIMEOUT_BEFORE_CHECKING_EXECUTION_SPEED) {
            throw new UserException(
                    "The setting " + key() + " = 0 is refused: 0 means no limit, and SETTINGS may only tighten one."
                            + " Give a positive value, or remove it. Allowed: " + listed() + ".");
        }
        return value;
    }
}
