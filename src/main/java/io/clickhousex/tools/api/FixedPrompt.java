package io.clickhousex.tools.api;

/** A fixed message that a user can pick from the host's menu. */
public record FixedPrompt(String name, String description, String text) {}
