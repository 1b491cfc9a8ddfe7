package io.clickhousex.clickhouse.login;

import java.util.Map;

/** The settings that keep a type in Parquet. Older servers lack some, and {@code compatibility} turns them off. */
public enum ParquetTypeSetting {
    DATE("output_format_parquet_date_as_uint16", "0"),
    DATE_TIME("output_format_parquet_datetime_as_uint32", "0"),
    ENUM("output_format_parquet_enum_as_byte_array", "1"),
    STRING("output_format_parquet_string_as_string", "1");

    private final String key;
    private final String wanted;

    ParquetTypeSetting(String key, String wanted) {
        this.key = key;
        this.wanted = wanted;
    }

    String key() {
        return key;
    }

    /** Whether the login is known to have the setting, or to be free to choose. */
    public boolean isAvailableTo(LoginSettings login) {
        return login.mayChange(key)
                || login.setting(key).filter(own -> own.value().equals(wanted)).isPresent();
    }

    /** One that the DSN names stays as the user chose it. */
    public static void addAll(Map<String, String> settings, LoginSettings login) {
        for (ParquetTypeSetting setting : values()) {
            if (login.mayChange(setting.key)) {
                settings.putIfAbsent(setting.key, setting.wanted);
            }
        }
    }
}
