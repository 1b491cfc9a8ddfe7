package io.clickhousex.clickhouse;

import io.clickhousex.core.Failure;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** An error that ClickHouse itself reported. */
public final class QueryFailure extends Failure {
    private static final int MAX_CHARS = 1_000;
    private static final Pattern OPENING = Pattern.compile("\\s*Code: (\\d{1,6})\\. DB::\\w*Exception: ");
    private static final Pattern CLOSING =
            Pattern.compile("(?: \\(version \\d[\\w.]*+(?: \\([^()]*+\\))?\\))?\\s*+(?:\\(queryId= [^()]*+\\))?\\z");

    private final int code;
    private final String serverText;
    private final boolean afterData;

    private QueryFailure(int code, String serverText, boolean afterData) {
        super(StringUtils.abbreviateMiddle(serverText, " … ", MAX_CHARS) + mend(code) + LoginLimits.mend(serverText));
        this.code = code;
        this.serverText = serverText;
        this.afterData = afterData;
    }

    static QueryFailure of(String raw) {
        return parse(raw, false);
    }

    static QueryFailure afterData(String raw) {
        return parse(raw, true);
    }

    private static QueryFailure parse(String raw, boolean afterData) {
        Matcher opening = OPENING.matcher(raw);
        boolean coded = opening.lookingAt();
        String text = CLOSING.matcher(raw.substring(coded ? opening.end() : 0)).replaceFirst("");
        return new QueryFailure(coded ? Integer.parseInt(opening.group(1)) : 0, text, afterData);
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
    boolean blamesSettings() {
        if (afterData) {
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

    private static String mend(int code) {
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
