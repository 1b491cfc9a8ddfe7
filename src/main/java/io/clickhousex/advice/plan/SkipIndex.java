package io.clickhousex.advice.plan;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A skip index, as its table's definition gives it. */
public record SkipIndex(String name, String expression, String type) {
    private static final Pattern DEFINITION = Pattern.compile("(?s)(`[^`]+`|\\S+) (.+) TYPE (.+)");

    /** From {@code name expression TYPE type}. Nothing for a projection. */
    public static Optional<SkipIndex> of(String definition) {
        Matcher parts = DEFINITION.matcher(definition);
        return parts.matches()
                ? Optional.of(new SkipIndex(parts.group(1).replace("`", ""), parts.group(2), parts.group(3)))
                : Optional.empty();
    }

    boolean holdsWords() {
        return type.matches("(tokenbf_v1|text|full_text|inverted|gin)\\b.*")
                && !holdsFragments()
                && !type.matches(".*(array|splitByString).*");
    }

    boolean holdsFragments() {
        return type.matches("(?i).*(ngram|sparse_?grams).*");
    }
}
