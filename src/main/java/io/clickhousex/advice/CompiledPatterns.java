package io.clickhousex.advice;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** The patterns that checks spell out where they use them, each compiled once. None holds a caller's text. */
public final class CompiledPatterns {
    private static final Map<String, Pattern> BY_TEXT = new ConcurrentHashMap<>();

    private CompiledPatterns() {}

    public static Pattern ignoringCase(String pattern) {
        return BY_TEXT.computeIfAbsent(pattern, text -> Pattern.compile(text, Pattern.CASE_INSENSITIVE));
    }
}
