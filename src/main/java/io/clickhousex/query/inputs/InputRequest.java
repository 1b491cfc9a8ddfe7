package io.clickhousex.query.inputs;

import io.clickhousex.core.UserException;
import io.clickhousex.sql.lex.SqlQuoting;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** One entry of the argument {@code inputs}. */
record InputRequest(String name, String profile, String sql) {
    private static final int MOST = 8;
    private static final List<String> KEYS = List.of("name", "profile", "sql");
    private static final String FORM = "[{\"name\": \"ids\", \"profile\": \"files\", \"sql\": \"SELECT …\"}]";

    static List<InputRequest> all(List<?> entries) {
        if (entries.size() > MOST) {
            throw new UserException("A statement takes at most " + MOST + " inputs.");
        }
        List<InputRequest> requests = entries.stream().map(InputRequest::of).toList();
        Set<String> names = new HashSet<>();
        for (InputRequest request : requests) {
            if (!names.add(request.name.toLowerCase(Locale.ROOT))) {
                throw new UserException("Two inputs are named " + request.name + ". Rename one.");
            }
        }
        return requests;
    }

    /** How a message names it at the start of a sentence. */
    String label() {
        return "Input " + name;
    }

    private static InputRequest of(Object entry) {
        if (!(entry instanceof Map<?, ?> fields)) {
            throw new UserException("'inputs' must be a list such as " + FORM + ".");
        }
        fields.forEach((key, value) -> {
            if (value != null && !KEYS.contains(String.valueOf(key))) {
                throw new UserException(
                        "An input has only name, profile and sql, and no '" + SqlQuoting.excerpt(String.valueOf(key))
                                + "'. It shares the call's parameters, and its sql may name database.table.");
            }
        });
        String name = text(fields, "name").strip();
        // The server would take default_format for the format of its answer.
        if (!name.matches("[A-Za-z]\\w{0,63}") || name.equals("default")) {
            throw new UserException("An input cannot be named '" + SqlQuoting.excerpt(name)
                    + "'. Give it another name, of a letter and then letters, digits or underscores.");
        }
        return new InputRequest(name, text(fields, "profile").strip(), text(fields, "sql"));
    }

    private static String text(Map<?, ?> fields, String key) {
        if (fields.get(key) instanceof String text && !text.isBlank()) {
            return text;
        }
        throw new UserException("An input lacks the string '" + key + "'. Write " + FORM + ".");
    }
}
