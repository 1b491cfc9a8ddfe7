package io.clickhousex.compat;

import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.config.setting.ServerSettings;
import io.clickhousex.core.MessageTerm;
import io.clickhousex.core.MessageVocabulary;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** Has our messages name the variables that this server's user has set, since there is no DSN to mend. */
final class OfficialVocabulary implements MessageVocabulary {
    private final Map<String, String> variables = new HashMap<>();

    OfficialVocabulary() {
        Stream.concat(OfficialDsn.OPTIONS.stream(), Stream.of("user", "connect_timeout", "send_receive_timeout"))
                .forEach(option -> variables.put(option, OfficialDsn.variable(option)));
        OfficialMode.PASSED_ON.forEach((theirs, ours) -> variables.put(ours.variable(), theirs));
        variables.put(ServerSettings.HTTP_AUTH_DISABLED.variable(), OfficialMode.AUTH_DISABLED);
        variables.put(ProfileSettings.MAX_CONCURRENT_QUERIES.key(), OfficialMode.MAX_WORKERS);
    }

    @Override
    public String setting(String name) {
        return variables.getOrDefault(name, name);
    }

    @Override
    public String dsnOption(String name) {
        return setting(name);
    }

    @Override
    public String term(MessageTerm term) {
        return switch (term) {
            case LOGIN -> "CLICKHOUSE_USER and CLICKHOUSE_PASSWORD";
            case HOST -> "CLICKHOUSE_HOST";
            case ADDRESS -> "CLICKHOUSE_HOST and CLICKHOUSE_PORT";
            case SCHEME -> "CLICKHOUSE_SECURE";
            case TLS -> "CLICKHOUSE_SECURE=true";
            case VERIFICATION -> "CLICKHOUSE_VERIFY=true";
            case TURN_TLS_OFF -> "Set CLICKHOUSE_SECURE=false";
            case REMOVE_SETTINGS, REMOVE_OTHER_SETTING -> "Remove it";
            case NAME_DATABASE -> "Write database.table";
            case QUERY_FILES_IN -> "Query them with file(), under ";
            case CHOOSE_EMPTY_FOLDER -> "set CHDB_DATA_PATH to an empty folder";
        };
    }
}
