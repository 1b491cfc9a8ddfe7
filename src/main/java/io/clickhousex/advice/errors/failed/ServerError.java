package io.clickhousex.advice.errors.failed;

import io.clickhousex.advice.NoteText;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * An error of ClickHouse, or a refusal by the guard.
 *
 * @param refused the word that the guard does not know, and empty for an error of ClickHouse
 */
public record ServerError(int code, String text, String refused) {
    public static final int REFUSED = -1;

    public static final int ILLEGAL_TYPE_OF_ARGUMENT = 43;
    public static final int UNKNOWN_FUNCTION = 46;
    public static final int UNKNOWN_TYPE = 50;
    public static final int SYNTAX_ERROR = 62;
    public static final int ILLEGAL_AGGREGATION = 184;
    public static final int NO_COMMON_TYPE = 386;

    private static final int UNKNOWN_AGGREGATE_FUNCTION = 63;
    private static final int MAX_CAUSE_CHARS = 240;

    /** With too few or too many arguments, with an illegal column, and with a value of the wrong type or form. */
    private static final Set<Integer> WRONG_VALUE =
            Set.of(6, 26, 27, 32, 34, 35, 36, 38, 41, 42, 43, 44, 53, 70, 72, 130, 386);

    /** From here on the server repeats the query, dumps its columns, or offers names of its own. */
    private static final Pattern ECHO = Pattern.compile(
            "[.:]? (?:[Ii]n scope |[Ii]n query[ :]|[Ww]hile processing|[Ww]hile executing|Maybe you meant|\\([A-Z_]+\\)\\.?$)");

    private static final Pattern NAME = Pattern.compile(
            "^Table ([^` ]+) does|data type family: (\\w+)|^Unknown function (\\w+)|`([^`]+)`|'([^']+)'");
    private static final Pattern FUNCTION =
            Pattern.compile("[Ff]unction (?:with name )?['`\"]?(?!with |is |must |requires )(\\w+)|'FUNCTION (\\w+)");

    public boolean is(int... codes) {
        return IntStream.of(codes).anyMatch(one -> one == code);
    }

    /** Whether a function or an operator could not take what it was given. */
    public boolean isWrongValue() {
        return WRONG_VALUE.contains(code);
    }

    public boolean isUnknownFunction() {
        return is(UNKNOWN_FUNCTION, UNKNOWN_AGGREGATE_FUNCTION);
    }

    /** The first words of the error, as a sentence. */
    public String cause() {
        return NoteText.brief(
                        ECHO.split(text, 2)[0].replaceAll("__table\\d+\\.", "").replaceFirst("\\.+$", ""),
                        MAX_CAUSE_CHARS)
                + ".";
    }

    /** The name that is unknown, or else the first that the cause quotes. */
    public String name() {
        return code == REFUSED ? refused : firstGroup(NAME, cause()).orElse("");
    }

    /** The function that failed, by the server's name for it. */
    public String function() {
        return find(FUNCTION).orElse("");
    }

    /** The first group that takes part in the first match. */
    public Optional<String> find(Pattern pattern) {
        return firstGroup(pattern, text);
    }

    private static Optional<String> firstGroup(Pattern pattern, String words) {
        Matcher found = pattern.matcher(words);
        return found.find()
                ? IntStream.rangeClosed(1, found.groupCount())
                        .boxed()
                        .flatMap(i -> Stream.ofNullable(found.group(i)))
                        .findFirst()
                : Optional.empty();
    }
}
