package io.clickhousex.advice.plan;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Traces a plan's filter back to the columns that it tests. */
final class FilterColumns {
    private static final Pattern TABLE_ALIAS = Pattern.compile("^__table\\d+\\.");
    private static final Pattern SUBCOLUMN = Pattern.compile("\\.(null|size\\d*|keys|values|key_.*)$");

    private FilterColumns() {}

    /** The actions form a small program over numbered slots, which it reuses. */
    static Set<String> of(JsonNode expression, String filterName) {
        Map<Integer, Set<String>> slots = new HashMap<>();
        for (JsonNode action : expression.path("Actions")) {
            String name = action.path("Result Name").asText();
            Set<String> columns = new LinkedHashSet<>();
            if (action.path("Node Type").asText().equals("INPUT")) {
                columns.add(plain(name));
            } else if (!isAddedByEngine(action)) {
                action.path("Arguments").forEach(slot -> columns.addAll(slots.getOrDefault(slot.asInt(), Set.of())));
            }
            if (name.equals(filterName)) {
                return columns;
            }
            slots.put(action.path("Result").asInt(), columns);
        }
        return Set.of();
    }

    /** The column as its table names it. */
    static String plain(String name) {
        return SUBCOLUMN
                .matcher(TABLE_ALIAS.matcher(name).replaceFirst("").replace("`", ""))
                .replaceFirst("");
    }

    /** Joins and top-N sorts push filters of their own into a read. */
    private static boolean isAddedByEngine(JsonNode action) {
        return action.path("Function").asText().startsWith("__");
    }
}
