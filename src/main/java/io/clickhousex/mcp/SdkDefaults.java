package io.clickhousex.mcp;

import io.clickhousex.core.Json;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.jackson2.JacksonMcpJsonMapper;
import io.modelcontextprotocol.json.schema.JsonSchemaValidator;
import io.modelcontextprotocol.json.schema.JsonSchemaValidator.ValidationResponse;

/** What both of the SDK's servers are built with. */
public final class SdkDefaults {
    public static final McpJsonMapper MAPPER = new JacksonMcpJsonMapper(Json.MAPPER);

    /** Tools read their arguments more kindly than a schema would, and tests hold results to theirs. */
    public static final JsonSchemaValidator NO_VALIDATION = (schema, content) -> ValidationResponse.asValid(null);

    private SdkDefaults() {}
}
