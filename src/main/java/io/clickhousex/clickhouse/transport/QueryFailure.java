package io.clickhousex.clickhouse.transport;

import io.clickhousex.core.UserException;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** An error that ClickHouse itself reported. */
public final class QueryFailure extends UserException {
    private static final int MAX_CHARS = 1_000;
    private static final Pattern OPENING =
            Pattern.compile("\\s*Code: (\\d{1,6})\\. DB::\\w*Exception: (?:\\[written_rows=(?:(\\d{1,18})|\\?)] )?");
    private static final Pattern CLOSING =
            Pattern.compile("(?: \\(version \\d[\\w.]*+(?: \\([^()]*+\\))?\\))?\\s*+(?:\\(queryId= [^()]*+\\))?\\z");

    private static final Pattern STACK_TRACE =
            Pattern.compile("(?:,? Stack trace \\([^\n]*\n+|\n+)(?:\\d+\\. [^\n]*(?:@ 0x|\\? @|\\(\\))[^\n]*\n*){2,}+");

    /** Where in the answer the error stood. */
    private enum Place {
        INSTEAD_OF_DATA,
        AFTER_DATA,
        /** A server before 24.11 ends a failed result just as it ends one whose last cell holds an error's text. */
        AFTER_DATA_OR_IN_IT
    }

    private final int code;
    private final String serverText;
    private final Place place;
    private final OptionalLong writtenRows;

    private QueryFailure(int code, String serverText, Place place, OptionalLong writtenRows) {
        super(shortened(serverText) + mend(code, serverText));
        this.code = code;
        this.serverText = serverText;
        this.place = place;
        this.writtenRows = writtenRows;
    }

    public static QueryFailure of(String raw) {
        return parse(raw, Place.INSTEAD_OF_DATA);
    }

    static QueryFailure afterData(String raw) {
        return parse(raw, Place.AFTER_DATA);
    }

    static QueryFailure orLastRow(String raw) {
        return parse(raw, Place.AFTER_DATA_OR_IN_IT);
    }

    private static QueryFailure parse(String raw, Place place) {
        Matcher opening = OPENING.matcher(raw);
        boolean coded = opening.lookingAt();
        String text =
                STACK_TRACE.matcher(raw.substring(coded ? opening.end() : 0)).replaceAll("");
        OptionalLong written = coded && opening.group(2) != null
                ? OptionalLong.of(Long.parseLong(opening.group(2)))
                : OptionalLong.empty();
        return new QueryFailure(
                coded ? Integer.parseInt(opening.group(1)) : 0,
                CLOSING.matcher(text).replaceFirst(""),
                place,
                written);
    }

    static String shortened(String serverText) {
        return StringUtils.abbreviateMiddle(serverText, " … ", MAX_CHARS);
    }

    /** The error's name alone, since its text may quote any value that the query read. */
    public QueryFailure withoutValues() {
        Matcher name = Pattern.compile("\\([A-Z][A-Z_0-9]+\\)(?=\\.?\\z)")
                .matcher(place == Place.AFTER_DATA_OR_IN_IT ? "" : serverText);
        return new QueryFailure(
                code,
                "The query failed with code " + code + (name.find() ? " " + name.group() : "")
                        + ". Its text is withheld on this profile: check the arguments, or tell the server's operator.",
                place,
                writtenRows);
    }

    boolean mayBeLastRow() {
        return place == Place.AFTER_DATA_OR_IN_IT;
    }

    /** The most that a write had written by then, if the server told. */
    OptionalLong writtenRows() {
        return writtenRows;
    }

    /** One of {@link ErrorCodes}, or another of ClickHouse's. */
    public int code() {
        return code;
    }

    /** The server's whole message, without its code and version. */
    public String serverText() {
        return serverText;
    }

    /** A remote table's server may reject a login too, which says nothing of ours. */
    boolean rejectsLogin() {
        return switch (code) {
            case ErrorCodes.AUTHENTICATION_FAILED,
                    ErrorCodes.UNKNOWN_USER,
                    ErrorCodes.WRONG_PASSWORD,
                    ErrorCodes.REQUIRED_PASSWORD -> !serverText.contains("Received from ");
            default -> false;
        };
    }

    /** Whether the login's settings may have changed since we learnt them. Settings are judged before any row. */
    public boolean blamesSettings() {
        if (place != Place.INSTEAD_OF_DATA) {
            return false;
        }
        return switch (code) {
            case ErrorCodes.READONLY, ErrorCodes.SETTING_CONSTRAINT_VIOLATION, ErrorCodes.UNKNOWN_SETTING -> true;
            case ErrorCodes.QUERY_CACHE_WITH_NONDETERMINISTIC,
                    ErrorCodes.QUERY_CACHE_WITH_SYSTEM_TABLE,
                    ErrorCodes.QUERY_CACHE_WITH_OVERFLOW_MODE -> true;
            default -> false;
        };
    }

    private static String mend(int code, String serverText) {
        // Settings count as fields too, and the limit is the server's, so it is left to the server to judge.
        if (serverText.contains("Too many form fields")) {
            return ". The parameters are more than ClickHouse's http_max_fields allows. Pass a list as one Array parameter.";
        }
        return switch (code) {
            case ErrorCodes.UNKNOWN_IDENTIFIER -> " system.columns lists the columns.";
            case ErrorCodes.UNKNOWN_TABLE -> " system.tables lists the tables.";
            case ErrorCodes.UNKNOWN_DATABASE -> " system.databases lists the databases.";
            case ErrorCodes.TOO_MANY_ROWS, ErrorCodes.TIMEOUT_EXCEEDED -> " Narrow the query.";
            case ErrorCodes.TOO_MANY_ROWS_OR_BYTES -> " This is the login's own limit: add a LIMIT, or aggregate.";
            case ErrorCodes.READONLY -> " The login, or this tool, may only read.";
            default -> "";
        };
    }
}
