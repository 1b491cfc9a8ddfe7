package io.clickhousex.config.setting;

import io.clickhousex.config.input.Environment;
import io.clickhousex.config.input.ScalarParsers;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;

/**
 * How a setting's text becomes a value.
 *
 * @param expected what the text must be, worded to follow "is not"
 * @param fallback the value taken when the text is something else
 */
public record SettingType<T>(String expected, T defaultValue, T fallback, OptionalLong ceiling, Parser<T> parser) {
    /** Yields nothing for text that is not of the type, and the ceiling for a number above it. */
    @FunctionalInterface
    public interface Parser<T> {
        Optional<T> parse(String text, Environment environment);
    }

    public static SettingType<Integer> positiveInt(int defaultValue, int ceiling) {
        return positive(defaultValue, ceiling, Long::intValue);
    }

    public static SettingType<Long> bytes(long defaultValue, long ceiling) {
        return new SettingType<>(
                "a size such as 1000000 or 64M",
                defaultValue,
                defaultValue,
                OptionalLong.of(ceiling),
                (text, environment) ->
                        ScalarParsers.bytes(text).filter(size -> size > 0).map(size -> Math.min(size, ceiling)));
    }

    /** A limit that is off until it is set. */
    public static SettingType<Optional<Long>> optionalLong(long ceiling) {
        return positive(Optional.empty(), ceiling, Optional::of);
    }

    /** Off unless it is clearly switched on. */
    public static SettingType<Boolean> flag() {
        return of(ScalarParsers.BOOLEANS, false, (text, environment) -> ScalarParsers.bool(text));
    }

    /** On unless switched off. A misspelt value is off. */
    public static SettingType<Boolean> flagOn() {
        return new SettingType<>(
                ScalarParsers.BOOLEANS,
                true,
                false,
                OptionalLong.empty(),
                (text, environment) -> ScalarParsers.bool(text));
    }

    /** One of an enum's constants. A misspelt one takes {@code safe}, which may be stricter than the default. */
    public static <E extends Enum<E>> SettingType<E> choice(E defaultValue, E safe) {
        Class<E> type = defaultValue.getDeclaringClass();
        List<String> names =
                Arrays.stream(type.getEnumConstants()).map(Enum::name).toList();
        return new SettingType<>(
                "one of " + String.join(", ", names).toLowerCase(Locale.ROOT),
                defaultValue,
                safe,
                OptionalLong.empty(),
                (text, environment) -> ScalarParsers.constant(type, text));
    }

    /** Some of an enum's constants, or {@code all}. */
    public static <E extends Enum<E>> SettingType<Set<E>> subset(Class<E> type) {
        String names = String.join(
                ", ", Arrays.stream(type.getEnumConstants()).map(Enum::name).toList());
        return of(
                "a list of " + names.toLowerCase(Locale.ROOT) + " or all",
                Set.of(),
                (text, environment) -> ScalarParsers.constants(type, text));
    }

    public static SettingType<Optional<String>> text() {
        return optional("text", (text, environment) -> Optional.of(text));
    }

    public static SettingType<String> text(String defaultValue) {
        return of("text", defaultValue, (text, environment) -> Optional.of(text));
    }

    /** Separated by commas or spaces. */
    public static SettingType<List<String>> words() {
        return of(
                "a list",
                List.of(),
                (text, environment) -> Optional.of(ScalarParsers.list(text.replaceAll("\\s", ","))));
    }

    /** Separated by commas only, so that an item may hold spaces. A list of nothing is a mistake. */
    public static SettingType<List<String>> phrases() {
        return of(
                "a list",
                List.of(),
                (text, environment) -> Optional.of(ScalarParsers.list(text)).filter(items -> !items.isEmpty()));
    }

    /** Zero leaves the choice to the system. */
    public static SettingType<Integer> port(int defaultValue) {
        return of(
                "a port from 0 to 65535",
                defaultValue,
                (text, environment) -> text.equals("0")
                        ? Optional.of(0)
                        : ScalarParsers.positive(text)
                                .filter(port -> port <= 65_535)
                                .map(Long::intValue));
    }

    public static SettingType<Optional<Path>> path() {
        return optional("a path", ScalarParsers::path);
    }

    private static <T> SettingType<T> of(String expected, T defaultValue, Parser<T> parser) {
        return new SettingType<>(expected, defaultValue, defaultValue, OptionalLong.empty(), parser);
    }

    private static <T> SettingType<Optional<T>> optional(String expected, Parser<T> parser) {
        return of(
                expected,
                Optional.empty(),
                (text, environment) ->
                        Optional.of(parser.parse(text, environment)).filter(Optional::isPresent));
    }

    private static <T> SettingType<T> positive(T defaultValue, long ceiling, Function<Long, T> convert) {
        Parser<T> parser = (text, environment) ->
                ScalarParsers.positive(text).map(number -> convert.apply(Math.min(number, ceiling)));
        return new SettingType<>("a positive integer", defaultValue, defaultValue, OptionalLong.of(ceiling), parser);
    }

    /** Such a setting is comma-separated text, or a JSON array. */
    public boolean isList() {
        return defaultValue instanceof Collection;
    }

    boolean clamps(String text) {
        return ceiling.isPresent() && ScalarParsers.bytes(text).orElse(0L) > ceiling.getAsLong();
    }
}
