package io.clickhousex.config.input;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The spellings that settings and DSN options share. Each yields nothing for other text. */
public final class ScalarParsers {
    public static final String BOOLEANS = "true/false, 1/0, yes/no or on/off";

    /** Generators write 200 as 200.0. In 1.000 the point may separate thousands, so that does not match. */
    private static final Pattern POSITIVE = Pattern.compile("\\+?0*+([1-9][0-9]*+)(?:\\.00?)?");

    private static final Pattern SIZE = Pattern.compile("(?i)(\\d{1,15}(?:\\.\\d{1,2})?) ?(?:([KMGT])i?)?B?");

    private ScalarParsers() {}

    public static Optional<Boolean> bool(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "1", "yes", "on" -> Optional.of(true);
            case "false", "0", "no", "off" -> Optional.of(false);
            default -> Optional.empty();
        };
    }

    public static Optional<Long> positive(String text) {
        Matcher number = POSITIVE.matcher(text);
        if (!number.matches()) {
            return Optional.empty();
        }
        try {
            return Optional.of(Long.parseLong(number.group(1)));
        } catch (NumberFormatException tooLarge) {
            return Optional.of(Long.MAX_VALUE);
        }
    }

    /** A number of bytes, or one with a unit such as 800M or 1.5 GiB. Every unit is a power of 1,024. */
    public static Optional<Long> bytes(String text) {
        Matcher size = SIZE.matcher(text);
        if (!size.matches()) {
            return positive(text);
        }
        int power = size.group(2) == null ? 0 : "kmgt".indexOf(size.group(2).toLowerCase(Locale.ROOT)) + 1;
        return Optional.of(new BigDecimal(size.group(1))
                .multiply(BigDecimal.valueOf(1024).pow(power))
                .min(BigDecimal.valueOf(Long.MAX_VALUE))
                .longValue());
    }

    public static <E extends Enum<E>> Optional<E> constant(Class<E> type, String text) {
        return Arrays.stream(type.getEnumConstants())
                .filter(constant -> constant.name().equalsIgnoreCase(text))
                .findFirst();
    }

    public static List<String> list(String text) {
        return Arrays.stream(text.split(",", -1))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }

    public static <E extends Enum<E>> Optional<Set<E>> constants(Class<E> type, String text) {
        Set<E> chosen = EnumSet.noneOf(type);
        for (String name : list(text)) {
            Optional<E> constant = constant(type, name);
            if (constant.isEmpty() && !name.equalsIgnoreCase("all")) {
                return Optional.empty();
            }
            chosen.addAll(constant.map(EnumSet::of).orElse(EnumSet.allOf(type)));
        }
        return Optional.of(chosen);
    }

    public static Optional<Path> path(String text, Environment environment) {
        try {
            return Optional.of(environment.path(text));
        } catch (IllegalArgumentException notAPath) {
            return Optional.empty();
        }
    }
}
