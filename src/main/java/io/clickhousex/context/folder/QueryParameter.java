package io.clickhousex.context.folder;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.clickhousex.core.Json;
import io.clickhousex.sql.lex.DataType;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.TypedPlaceholder;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One placeholder of a saved query.
 *
 * @param placeholder as it is written, such as <code>{top:UInt8}</code>
 * @param fallback the text of its default
 */
public record QueryParameter(String placeholder, String help, Optional<String> fallback) {
    public String name() {
        return TypedPlaceholder.of(placeholder).name();
    }

    public DataType type() {
        return TypedPlaceholder.of(placeholder).type();
    }

    public String typeText() {
        return placeholder
                .substring(placeholder.indexOf(':') + 1, placeholder.length() - 1)
                .strip();
    }

    public boolean isIdentifier() {
        return TypedPlaceholder.of(placeholder).isIdentifier();
    }

    public boolean isRequired() {
        return fallback.isEmpty() && !type().isNullable();
    }

    /** A default may be written as in SQL or as in JSON. Without one, this is NULL. */
    public @Nullable Object defaultValue() {
        String text = fallback.orElse("NULL");
        if (text.equalsIgnoreCase("NULL")) {
            return null;
        }
        return text.matches("(['\"`]).*\\1|‘.*’|“.*”") ? SqlQuoting.unquoted(text) : decoded(text);
    }

    /** Hosts send lists and objects as strings too. */
    public Object decoded(Object given) {
        if (!(given instanceof String text) || !type().is("Array", "Map", "Tuple")) {
            return given;
        }
        try {
            return Objects.requireNonNullElse(
                    Json.MAPPER
                            .readerFor(Object.class)
                            .with(JsonReadFeature.ALLOW_SINGLE_QUOTES)
                            .readValue(text),
                    given);
        } catch (JsonProcessingException leftForTheBinderToRefuse) {
            return given;
        }
    }
}
