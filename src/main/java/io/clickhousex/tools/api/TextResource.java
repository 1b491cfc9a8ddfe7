package io.clickhousex.tools.api;

import io.clickhousex.core.CallContext;
import java.util.Map;
import java.util.Optional;

/**
 * Text at a URI. A URI that ends in {@code {id}} is a template.
 *
 * @param meta the {@code _meta} of both its definition and its contents
 */
public record TextResource(
        String uri, String name, String description, String mimeType, Reader reader, Map<String, Object> meta) {
    private static final String ID = "{id}";

    public TextResource(String uri, String name, String description, String mimeType, Reader reader) {
        this(uri, name, description, mimeType, reader, Map.of());
    }

    public interface Reader {
        /** The id is empty unless the resource is a template. */
        String read(String id, CallContext call);
    }

    public boolean isTemplate() {
        return uri.endsWith(ID);
    }

    /** The id in a URI of this resource, or nothing for another URI. */
    Optional<String> match(String wanted) {
        String prefix = isTemplate() ? uri.substring(0, uri.length() - ID.length()) : uri;
        boolean matches = isTemplate() ? wanted.startsWith(prefix) : wanted.equals(uri);
        return matches ? Optional.of(wanted.substring(prefix.length())) : Optional.empty();
    }
}
