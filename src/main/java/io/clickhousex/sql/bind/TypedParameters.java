package io.clickhousex.sql.bind;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Parameters that bind <code>{name:Type}</code> alone. The guard refuses a {@code %(name)s} that comes with them. */
public final class TypedParameters extends HashMap<String, @Nullable Object> {
    public TypedParameters(Map<String, @Nullable Object> values) {
        super(values);
    }
}
