package io.clickhousex.sql.bind;

import java.util.AbstractMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parameters that bind <code>{name:Type}</code> alone. The guard refuses a {@code %(name)s} that comes with them. */
public final class TypedParameters extends AbstractMap<String, @Nullable Object> {
    private final Map<String, @Nullable Object> values;

    public TypedParameters(Map<String, @Nullable Object> values) {
        this.values = values;
    }

    @Override
    public Set<Entry<String, @Nullable Object>> entrySet() {
        return values.entrySet();
    }

    @Override
    public boolean containsKey(Object name) {
        return values.containsKey(name);
    }

    @Override
    public @Nullable Object get(Object name) {
        return values.get(name);
    }
}
