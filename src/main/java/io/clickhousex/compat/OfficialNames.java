package io.clickhousex.compat;

import io.clickhousex.clickhouse.transport.QueryFailure;
import io.clickhousex.core.UserException;
import io.clickhousex.tools.api.Tool;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes our messages name the variables that this server's user has set, since there is no DSN to mend. */
final class OfficialNames {
    private static final Pattern NAME = Pattern.compile("\\b[A-Za-z]++_\\w++");
    private static final Map<String, String> NAMES = names();
    private static final List<Map.Entry<String, String>> PHRASES = List.of(
            Map.entry(
                    "the user and password in the DSN; write @ : / ? # % in them as %40 %3A %2F %3F %23 %25",
                    "CLICKHOUSE_USER and CLICKHOUSE_PASSWORD"),
            Map.entry("the name in the DSN", "CLICKHOUSE_HOST"),
            Map.entry("mend the DSN", "mend CLICKHOUSE_HOST and CLICKHOUSE_PORT"),
            Map.entry("The DSN's ", ""),
            Map.entry(" Others belong in the profile's DSN.", " Remove it."),
            Map.entry("; settings belong in the profile's DSN", ""),
            Map.entry("Use http://", "Set CLICKHOUSE_SECURE=false"),
            Map.entry("heck the scheme", "heck CLICKHOUSE_SECURE"),
            Map.entry("needs https", "needs CLICKHOUSE_SECURE=true"),
            Map.entry("and verify=true", "and CLICKHOUSE_VERIFY=true"),
            Map.entry("To query them use chdb://?files=", "Query them with file(), under "),
            Map.entry("for a database name an empty folder", "set CHDB_DATA_PATH to an empty folder"),
            Map.entry("Pass the database argument", "Write database.table"));

    private OfficialNames() {}

    static String translate(String message) {
        String text = message;
        for (Map.Entry<String, String> phrase : PHRASES) {
            text = text.replace(phrase.getKey(), phrase.getValue());
        }
        return NAME.matcher(text)
                .replaceAll(name -> Matcher.quoteReplacement(NAMES.getOrDefault(name.group(), name.group())));
    }

    /** ClickHouse's own errors quote the caller's SQL, and stay as they are. */
    static Tool.Handler translating(Tool.Handler handler) {
        return (arguments, call) -> {
            try {
                return handler.call(arguments, call);
            } catch (UserException failure) {
                throw failure instanceof QueryFailure
                        ? failure
                        : new UserException(translate(failure.messageFor(call.requester())));
            }
        };
    }

    private static Map<String, String> names() {
        Map<String, String> names = new HashMap<>();
        OfficialDsn.OPTIONS.forEach(option -> names.put(option, OfficialDsn.variable(option)));
        List.of("connect_timeout", "send_receive_timeout")
                .forEach(option -> names.put(option, OfficialDsn.variable(option)));
        OfficialMode.PASSED_ON.forEach((theirs, ours) -> names.put(ours.variable(), theirs));
        names.put("MCP_CLICKHOUSE_HTTP_AUTH_DISABLED", OfficialMode.AUTH_DISABLED);
        names.put("max_concurrent_queries", OfficialMode.MAX_WORKERS);
        return Map.copyOf(names);
    }
}
