package io.clickhousex.tools.api;

import io.clickhousex.core.CallContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A definition and its handler.
 *
 * @param meta the definition's {@code _meta}, for hosts that know an extension of the protocol
 */
public record Tool(
        String name,
        String description,
        List<ToolArgument> arguments,
        Optional<JsonSchema> outputSchema,
        Effect effect,
        Handler handler,
        Map<String, Object> meta) {
    public Tool(
            String name,
            String description,
            List<ToolArgument> arguments,
            Optional<JsonSchema> outputSchema,
            Effect effect,
            Handler handler) {
        this(name, description, arguments, outputSchema, effect, handler, Map.of());
    }

    /** What a call may change, which hosts use to decide when to ask the user. */
    public enum Effect {
        READS,
        READS_OUTSIDE,
        ADDS_FILE,
        /** Open to one who may only read, since the gateway refuses that caller's writes. */
        READS_OR_WRITES,
        WRITES
    }

    public interface Handler {
        /** Throws {@link io.clickhousex.core.UserException} for what the caller can mend. */
        ToolReply call(CallArguments arguments, CallContext call);
    }

    public JsonSchema inputSchema() {
        JsonSchema schema = JsonSchema.object();
        for (ToolArgument argument : arguments) {
            JsonSchema described = argument.schema().with("description", argument.description());
            schema = argument.required()
                    ? schema.required(argument.name(), described)
                    : schema.optional(argument.name(), described);
        }
        return schema;
    }
}
