package io.clickhousex.tools;

import io.clickhousex.core.CallContext;
import java.util.List;
import java.util.Optional;

/** A definition and its handler. */
public record Tool(
        String name,
        String description,
        List<Argument> arguments,
        Optional<Schema> outputSchema,
        Effect effect,
        Handler handler) {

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
        /** Throws {@link io.clickhousex.core.Failure} for what the caller can mend. */
        Reply call(Arguments arguments, CallContext call);
    }

    public Schema inputSchema() {
        Schema schema = Schema.object();
        for (Argument argument : arguments) {
            Schema described = argument.schema().with("description", argument.description());
            schema = argument.required()
                    ? schema.required(argument.name(), described)
                    : schema.optional(argument.name(), described);
        }
        return schema;
    }
}
