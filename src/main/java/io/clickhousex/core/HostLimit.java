package io.clickhousex.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.math.NumberUtils;

/** The size past which a host rejects a tool's result. */
public record HostLimit(int maxTokens, int maxChars) {
    public static final HostLimit NONE = new HostLimit(Integer.MAX_VALUE, Integer.MAX_VALUE);

    private static final String CLAUDE_CODE = "claude-code";
    private static final int CLAUDE_CODE_TOKENS = 25_000;
    private static final int CLAUDE_CODE_CHARS = 50_000;

    /** What a lower-case letter or a digit costs after another, even where they spell no word. */
    private static final double TOKENS_WITHIN_RUN = 0.6;

    /** The limit of the host whose name starts any of these texts. */
    public static HostLimit of(List<String> names, Optional<String> maxOutputTokens) {
        if (names.stream().noneMatch(name -> name.startsWith(CLAUDE_CODE))) {
            return NONE;
        }
        int tokens =
                maxOutputTokens.map(NumberUtils::toInt).filter(set -> set > 0).orElse(CLAUDE_CODE_TOKENS);
        return new HostLimit(tokens, CLAUDE_CODE_CHARS);
    }

    /** The start of the name by which {@link #of} knows this host, or the empty string. */
    public static String knownName(String name) {
        return name.startsWith(CLAUDE_CODE) ? CLAUDE_CODE : "";
    }

    public boolean isKnown() {
        return maxChars != Integer.MAX_VALUE;
    }

    /** The share of the limit that this text takes, so above 1 where the host may reject it. */
    public double shareOf(String text) {
        return isKnown() ? Math.max(mostTokens(text) / maxTokens, (double) text.length() / maxChars) : 0;
    }

    /** The host's tokenizer is not public. None needs more than a token a byte, and all join runs of one kind. */
    private static double mostTokens(String text) {
        double tokens = 0;
        byte previous = 0;
        for (byte next : text.getBytes(UTF_8)) {
            boolean continuesWord = isLowerCase(next) && (isLowerCase(previous) || previous == ' ');
            tokens += continuesWord || (isDigit(next) && isDigit(previous)) ? TOKENS_WITHIN_RUN : 1;
            previous = next;
        }
        return tokens;
    }

    private static boolean isLowerCase(byte ascii) {
        return ascii >= 'a' && ascii <= 'z';
    }

    private static boolean isDigit(byte ascii) {
        return ascii >= '0' && ascii <= '9';
    }
}
