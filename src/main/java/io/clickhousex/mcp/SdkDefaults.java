package io.clickhousex.mcp;

import io.clickhousex.core.Json;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.jackson2.JacksonMcpJsonMapper;
import io.modelcontextprotocol.json.schema.JsonSchemaValidator;
import io.modelcontextprotocol.json.schema.JsonSchemaValidator.ValidationResponse;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What both of the SDK's servers are built with. */
public final class SdkDefaults {
    public static final McpJsonMapper MAPPER = new JacksonMcpJsonMapper(Json.MAPPER);

    /** Tools read their arguments more kindly than a schema would, and tests hold results to theirs. */
    public static final JsonSchemaValidator NO_VALIDATION = (schema, content) -> ValidationResponse.asValid(null);

    private SdkDefaults() {}

    /** A {@code _meta} as the SDK takes it. It leaves out null, but would write an empty object. */
    public static @Nullable Map<String, Object> meta(Map<String, Object> meta) {
        return meta.isEmpty() ? null : meta;
    }
}
