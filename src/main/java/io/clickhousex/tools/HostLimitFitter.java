package io.clickhousex.tools;

import io.clickhousex.core.HostLimit;
import io.clickhousex.results.Clip;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Shortens the longest fields of a result that its host would reject. Rows come fitted, with their count. */
final class HostLimitFitter {
    private static final int LEAST_CHARS = 100;

    private HostLimitFitter() {}

    static Reply fit(Reply reply, HostLimit limit) {
        if (reply.structured().isEmpty() || reply.texts().size() != 1) {
            return reply;
        }
        Map<String, Object> whole = reply.structured().get();
        Reply fitted = reply;
        for (int room = reply.texts().get(0).length();
                limit.shareOf(fitted.texts().get(0)) > 1 && room > LEAST_CHARS; ) {
            room = room * 9 / 10;
            Map<String, Object> fields = new LinkedHashMap<>();
            for (Map.Entry<String, Object> field : whole.entrySet()) {
                fields.put(
                        field.getKey(),
                        field.getKey().equals("data") ? field.getValue() : shorten(field.getValue(), room));
            }
            fitted = Reply.of(fields);
        }
        return fitted;
    }

    private static Object shorten(Object value, int room) {
        if (value instanceof String text) {
            return Clip.middle(text, room);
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
