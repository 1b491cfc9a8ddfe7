package io.clickhousex.compat;

import com.google.common.base.Splitter;
import io.clickhousex.config.setting.Setting;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** The variables of one of FastMCP's classes, which share a prefix, on their way to becoming our settings. */
record FastMcpVariables(OfficialVariables all, String prefix, Target ours) {
    static final String CLASS = "FASTMCP_SERVER_AUTH";

    interface Target {
        void put(Setting<?> setting, Object value, String origin);
    }

    Optional<String> text(String name) {
        return all.text(prefix + name);
    }

    /** Returns whether the setting has a value, which may also come from our own variable. */
    boolean pass(String name, Setting<?> setting, UnaryOperator<String> convert) {
        text(name).ifPresent(value -> ours.put(setting, convert.apply(value), prefix + name));
        return text(name).or(() -> all.text(setting.variable())).isPresent();
    }

    void require(String name, Setting<?> setting, UnaryOperator<String> convert) {
        if (!pass(name, setting, convert)) {
            all.fault(prefix + name + " is not set.");
        }
    }

    /** From a JSON array, or from words with commas or spaces between them. */
    static List<String> list(String text) {
        return Splitter.onPattern("[\\s,\"]+").omitEmptyStrings().splitToList(text.replaceAll("(?s)^\\[(.*)]$", "$1"));
    }

    static String publicUrl(String baseUrl) {
        return baseUrl.replaceFirst("/*$", "/mcp");
    }
}
