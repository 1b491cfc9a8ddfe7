package io.clickhousex.advice.errors.failed;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import io.clickhousex.advice.BestEffort;
import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.errors.text.SqlText;
import io.clickhousex.catalog.CatalogRow;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.sql.Guard;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What {@code system.functions} says. Every answer is empty if the login cannot read it. */
public final class ServerFunctions {
    /** One cell, which a login that is capped at a few rows can read too. */
    private static final String NAMES = """
            SELECT arrayStringConcat(groupArray(concat(name, ':', alias_to, ':', toString(is_aggregate))), ' ')
            FROM system.functions WHERE match(name, '^[A-Za-z][A-Za-z0-9_]*$')""";

    private static final String SYNTAX = "SELECT syntax FROM system.functions WHERE name = {name:String}";
    private static final List<String> COMBINATORS =
            List.of("If", "Distinct", "OrNull", "OrDefault", "Array", "Map", "ForEach", "Merge", "State");
    private static final int MAX_SYNTAX_CHARS = 200;

    private record KnownFunction(String name, String aliasTo, boolean isAggregate) {}

    private record ByPlainName(Map<String, KnownFunction> functions) {}

    private final GatewayCall call;
    private @Nullable ByPlainName known;

    ServerFunctions(GatewayCall call) {
        this.call = call;
    }

    /** False if the list cannot be read. */
    public boolean lacks(String name) {
        return !all().isEmpty() && spelling(name).filter(name::equalsIgnoreCase).isEmpty();
    }

    /** The function that differs at most in case and underscores. An aggregate may have combinators. */
    public Optional<String> spelling(String name) {
        String plain = SqlText.plain(name);
        return Optional.ofNullable(all().get(plain)).map(KnownFunction::name).or(() -> aggregate(plain));
    }

    public boolean isAggregate(String name) {
        return aggregate(SqlText.plain(name)).isPresent();
    }

    private Optional<String> aggregate(String plain) {
        KnownFunction function = all().get(plain);
        if (function != null && function.isAggregate) {
            return Optional.of(function.name);
        }
        return COMBINATORS.stream()
                .filter(suffix -> plain.endsWith(SqlText.plain(suffix)))
                .flatMap(suffix ->
                        aggregate(plain.substring(0, plain.length() - suffix.length()))
                                .map(base -> base + suffix)
                                .stream())
                .findFirst();
    }

    /** The function behind an alias. */
    public String ownName(String name) {
        KnownFunction function = all().get(SqlText.plain(name));
        return function == null ? name : function.aliasTo.isEmpty() ? function.name : function.aliasTo;
    }

    /** Older servers document few functions, or lack the column. */
    public Optional<String> syntax(String name) {
        return BestEffort.quietly(() -> CatalogRow.all(call, SYNTAX, Map.of("name", ownName(name))).stream()
                        .findFirst())
                .map(row -> row.text("syntax")
                        .lines()
                        .map(String::strip)
                        .filter(line -> !line.isEmpty() && !line.matches("(```|--).*"))
                        .collect(joining(" or ")))
                .filter(syntax -> !syntax.isEmpty())
                .map(syntax -> NoteText.brief(syntax, MAX_SYNTAX_CHARS));
    }

    private Map<String, KnownFunction> all() {
        if (known == null) {
            known = BestEffort.quietly(() -> Optional.of(call.cache()
                            .recall(
                                    List.of("functions"),
                                    ByPlainName.class,
                                    () -> call.text(Guard.internal(NAMES, Map.of())),
                                    ServerFunctions::parse)))
                    .orElse(new ByPlainName(Map.of()));
        }
        return known.functions;
    }

    /** Of two that differ only in spelling, the one that is no alias wins. */
    private static ByPlainName parse(String names) {
        return new ByPlainName(Stream.of(names.split(" ", -1))
                .map(entry -> entry.split(":", -1))
                .filter(parts -> parts.length == 3)
                .map(parts -> new KnownFunction(parts[0], parts[1], parts[2].equals("1")))
                .collect(toMap(
                        function -> SqlText.plain(function.name),
                        function -> function,
                        (one, other) -> one.aliasTo.isEmpty() ? one : other)));
    }
}
