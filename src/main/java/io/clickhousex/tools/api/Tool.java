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
    /** As yet without a description, arguments or a schema of its result. */
    public static Tool of(String name, Effect effect, Handler handler) {
        return new Tool(name, "", List.of(), Optional.empty(), effect, handler, Map.of());
    }

    public Tool describedAs(String text) {
        return new Tool(name, text, arguments, outputSchema, effect, handler, meta);
    }

    public Tool taking(ToolArgument... declared) {
        return new Tool(name, description, List.of(declared), outputSchema, effect, handler, meta);
    }

    public Tool returning(JsonSchema result) {
        return new Tool(name, description, arguments, Optional.of(result), effect, handler, meta);
    }

    public Tool withMeta(Map<String, Object> given) {
        return new Tool(name, description, arguments, outputSchema, effect, handler, given);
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
