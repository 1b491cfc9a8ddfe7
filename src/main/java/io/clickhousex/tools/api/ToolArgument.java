package io.clickhousex.tools.api;

/** One argument of a tool. */
public record ToolArgument(String name, JsonSchema schema, String description, boolean required) {
    public static final ToolArgument PARAMETERS = optional("parameters", JsonSchema.MAP, "For {name:Type} or %(name)s");
    public static final ToolArgument DATABASE = optional("database", JsonSchema.TEXT, "Default database");
    public static final ToolArgument PROFILE = optional("profile", JsonSchema.TEXT, "From list_profiles");

    public static ToolArgument required(String name, JsonSchema schema, String description) {
        return new ToolArgument(name, schema, description, true);
    }

    public static ToolArgument optional(String name, JsonSchema schema, String description) {
        return new ToolArgument(name, schema, description, false);
    }
}
