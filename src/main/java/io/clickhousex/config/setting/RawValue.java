package io.clickhousex.config.setting;

import java.util.Optional;

/**
 * A value as a source gave it, before it has a type.
 *
 * @param text trimmed and not empty; absent for a JSON array or object, which no setting takes
 * @param source the file or the variable
 */
public record RawValue(Optional<String> text, String source) {
    public RawValue(String text, String source) {
        this(Optional.of(text), source);
    }

    @Override
    public String toString() {
        return source;
    }
}
