package io.clickhousex.context.folder;

import io.clickhousex.context.search.TopicPassage;
import io.clickhousex.core.UserException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A read that the team has vetted, from a file or a parameterised view.
 *
 * @param source of its first statement line
 */
public record SavedQuery(
        String name,
        String description,
        String sql,
        List<QueryParameter> parameters,
        TopicPassage passage,
        SourceLine source) {
    /** The values to bind: those given, and the defaults of the others. */
    public Map<String, @Nullable Object> bind(Function<QueryParameter, Optional<Object>> given) {
        Map<String, @Nullable Object> values = new HashMap<>();
        for (QueryParameter parameter : parameters) {
            // Hosts send an empty string for an argument that they leave out.
            Optional<Object> value = given.apply(parameter)
                    .filter(sent -> !sent.equals("") || parameter.type().is("String", "FixedString"));
            if (value.isEmpty() && parameter.isRequired()) {
                throw new UserException(
                        "'" + parameter.name() + "' is missing. Pass a value of type " + parameter.typeText() + ".");
            }
            values.put(parameter.name(), value.isPresent() ? parameter.decoded(value.get()) : parameter.defaultValue());
        }
        return values;
    }
}
