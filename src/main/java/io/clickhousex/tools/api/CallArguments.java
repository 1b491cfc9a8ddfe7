package io.clickhousex.tools.api;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.clickhousex.core.Json;
import io.clickhousex.core.UserException;
import io.clickhousex.results.MiddleTruncation;
import io.clickhousex.sql.InputTable;
import io.clickhousex.sql.lex.TableName;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A call's arguments, read as meant: hosts send booleans, objects and lists as strings, and null for absent. */
public final class CallArguments {
    private static final int SHOWN_CHARS = 60;

    private final Map<String, ? extends @Nullable Object> given;
    private final List<InputTable> inputs;

    /**
     * A misspelt name is refused, because ignoring {@code profil} would answer from the wrong server. Other names are
     * ignored, since some hosts add their own to every call.
     */
    CallArguments(List<ToolArgument> declared, Map<String, ? extends @Nullable Object> given) {
        this.given = given;
        this.inputs = List.of();
        given.forEach((name, value) -> {
            if (value != null
                    && declared.stream().noneMatch(known -> known.name().equals(name))
                    && MisnamedArgument.isLikely(name, declared)) {
                String names = declared.stream().map(ToolArgument::name).collect(joining(", "));
                throw new UserException("Unknown argument '" + MiddleTruncation.middle(name, SHOWN_CHARS) + "'. "
                        + (names.isEmpty() ? "This tool takes none." : "Use: " + names + "."));
            }
        });
    }

    private CallArguments(Map<String, ? extends @Nullable Object> given, List<InputTable> inputs) {
        this.given = given;
        this.inputs = inputs;
    }

    /** The same, once the argument {@code inputs} has been read into tables. */
    public CallArguments with(List<InputTable> tables) {
        return new CallArguments(given, tables);
    }

    /** The temporary tables of the call's statement. */
    public List<InputTable> inputs() {
        return inputs;
    }

    /** Exactly as sent. */
    public String text(ToolArgument argument) {
        return optionalText(argument)
                .orElseThrow(
                        () -> new UserException("'" + argument.name() + "' is missing or empty. Pass it as a string."));
    }

    /** Exactly as sent, whatever its type. */
    public Optional<Object> value(ToolArgument argument) {
        return Optional.ofNullable(given.get(argument.name()));
    }

    public Optional<String> optionalText(ToolArgument argument) {
        Object value = given.get(argument.name());
        if (value instanceof Map || value instanceof List) {
            throw misfit(argument, "a string");
        }
        return Optional.ofNullable(value).map(Object::toString).filter(text -> !text.isBlank());
    }

    /** One name, as it is or in the quotes that SQL and our own listings give it. */
    public Optional<String> optionalName(ToolArgument argument) {
        return optionalText(argument).map(TableName::plain);
    }

    public boolean flag(ToolArgument argument, boolean absent) {
        Object value = decoded(argument);
        return switch (String.valueOf(value == null ? absent : value).toLowerCase(Locale.ROOT)) {
            case "true", "1" -> true;
            case "false", "0" -> false;
            default -> throw misfit(argument, "true or false");
        };
    }

    public int integer(ToolArgument argument, int absent) {
        Object value = decoded(argument);
        try {
            return value == null ? absent : new BigDecimal(value.toString()).intValueExact();
        } catch (NumberFormatException | ArithmeticException e) {
            throw misfit(argument, "a whole number");
        }
    }

    public Map<String, @Nullable Object> map(ToolArgument argument) {
        Object value = decoded(argument);
        Map<String, @Nullable Object> entries = new LinkedHashMap<>();
        if (value instanceof Map<?, ?> map) {
            map.forEach((key, entry) -> entries.put(String.valueOf(key), entry));
        } else if (value != null && !value.equals(List.of())) {
            throw misfit(argument, "an object, such as {\"n\": 7}");
        }
        return entries;
    }

    /** A lone value stands for a list of one. */
    public List<?> list(ToolArgument argument) {
        Object value = decoded(argument);
        return value instanceof List<?> list ? list : value == null ? List.of() : List.of(value);
    }

    /** Lower-case names, from a list or from one comma-separated string. */
    public List<String> names(ToolArgument argument) {

        List<String> names = new ArrayList<>();
        for (Object item : list(argument)) {
            if (!(item instanceof String text)) {
                throw misfit(argument, "a list of strings");
            }
            for (String name : text.split(",", -1)) {
                names.add(name.strip().toLowerCase(Locale.ROOT));
            }
        }
        return names;
    }

    /** A value that is not meant to be text, from the JSON in a string where it came as one. */
    private @Nullable Object decoded(ToolArgument argument) {
        Object value = given.get(argument.name());
        if (!(value instanceof String text)) {
            return value;
        }
        try {
            return text.isBlank() ? null : Json.MAPPER.readValue(text, Object.class);
        } catch (JsonProcessingException plainText) {
            return text.strip();
        }
    }

    private static UserException misfit(ToolArgument argument, String expected) {
        return new UserException("'" + argument.name() + "' must be " + expected + ".");
    }
}
