package io.clickhousex.tools;

/** One argument of a tool. */
public record Argument(String name, Schema schema, String description, boolean required) {
    public static final Argument PARAMETERS = optional("parameters", Schema.MAP, "For {name:Type} or %(name)s");
    public static final Argument DATABASE = optional("database", Schema.TEXT, "Default database");
    public static final Argument PROFILE = optional("profile", Schema.TEXT, "From list_profiles");

    public static Argument required(String name, Schema schema, String description) {
        return new Argument(name, schema, description, true);
    }

    public static Argument optional(String name, Schema schema, String description) {
        return new Argument(name, schema, description, false);
    }
}
