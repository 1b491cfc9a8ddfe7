package io.clickhousex.tools.api;

import io.clickhousex.core.HostLimit;
import io.clickhousex.results.MiddleTruncation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Shortens the longest fields of a result that its host would reject. Rows come fitted, with their count. */
final class HostLimitFitter {
    private static final int LEAST_CHARS = 100;

    private HostLimitFitter() {}

    static ToolReply fit(ToolReply reply, HostLimit limit) {
        if (reply.structured().isEmpty() || reply.texts().size() != 1) {
            return reply;
        }
        Map<String, Object> whole = reply.structured().get();
        ToolReply fitted = reply;
        for (int room = reply.texts().get(0).length();
                limit.shareOf(fitted.texts().get(0)) > 1 && room > LEAST_CHARS; ) {
            room = room * 9 / 10;
            Map<String, Object> fields = new LinkedHashMap<>();
            for (Map.Entry<String, Object> field : whole.entrySet()) {
                fields.put(
                        field.getKey(),
                        field.getKey().equals("data") ? field.getValue() : shorten(field.getValue(), room));
            }
            fitted = ToolReply.of(fields);
        }
        return fitted;
    }

    private static Object shorten(Object value, int room) {
        if (value instanceof String text) {
            return MiddleTruncation.middle(text, room);
        }
        if (!(value instanceof List<?> lines)) {
            return value;
        }
        List<Object> kept = new ArrayList<>();
        int left = room;
        for (Object line : lines) {
            left -= line.toString().length();
            if (left < 0) {
                kept.add("…" + (lines.size() - kept.size()) + " more, cut to fit this host's limit");
                break;
            }
            kept.add(line);
        }
        return kept;
    }
}
