package io.clickhousex.tools;

/** A fixed message that a user can pick from the host's menu. */
public record Prompt(String name, String description, String text) {}
