package io.clickhousex.clickhouse.transport;

/** ClickHouse's numbers for the errors that we treat specially. */
public final class ErrorCodes {
    public static final int UNKNOWN_IDENTIFIER = 47;
    public static final int UNKNOWN_TABLE = 60;
    public static final int SYNTAX_ERROR = 62;
    public static final int UNKNOWN_DATABASE = 81;
    public static final int UNKNOWN_SETTING = 115;
    public static final int TOO_MANY_ROWS = 158;
    public static final int TIMEOUT_EXCEEDED = 159;
    public static final int READONLY = 164;
    public static final int UNKNOWN_USER = 192;
    public static final int WRONG_PASSWORD = 193;
    public static final int REQUIRED_PASSWORD = 194;
    public static final int UNKNOWN_STATUS_OF_INSERT = 319;
    public static final int QUERY_WAS_CANCELLED = 394;
    public static final int TOO_MANY_ROWS_OR_BYTES = 396;
    public static final int CANNOT_COMPILE_REGEXP = 427;
    public static final int SETTING_CONSTRAINT_VIOLATION = 452;
    public static final int ACCESS_DENIED = 497;
    public static final int AUTHENTICATION_FAILED = 516;
    public static final int QUERY_CACHE_WITH_NONDETERMINISTIC = 704;
    public static final int QUERY_CACHE_WITH_SYSTEM_TABLE = 719;
    public static final int QUERY_CACHE_WITH_OVERFLOW_MODE = 731;

    private ErrorCodes() {}
}
