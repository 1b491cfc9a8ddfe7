package io.clickhousex.catalog.lineage;

import io.clickhousex.catalog.Catalog;
import io.clickhousex.catalog.CatalogRow;
import io.clickhousex.catalog.TableInfo;
import io.clickhousex.clickhouse.transport.ErrorCodes;
import io.clickhousex.clickhouse.transport.QueryFailure;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.DdlReader;
import io.clickhousex.sql.TableReferences;
import io.clickhousex.sql.lex.TableName;
import io.clickhousex.sql.lex.TablePositions;
import io.clickhousex.sql.lex.Tokens;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the links that one definition makes. */
final class LinkReader {
    private static final Pattern LOOKUP = Pattern.compile("dict(Get|Has|IsIn)\\w*|joinGet\\w*|dictionary");

    private final Catalog catalog;
    private final Map<List<Object>, List<TableName>> matched = new HashMap<>();

    LinkReader(Catalog catalog) {
        this.catalog = catalog;
    }

    List<LineageLink> linksOf(TableInfo owner) {
        TableName self = owner.name();
        Stream<LineageLink> reads = sources(owner)
                .flatMap(name -> name.database().isEmpty() ? inDatabase(self.database(), name.name()) : Stream.of(name))
                .filter(name -> !name.equals(self) && !name.dotted().equals("system.one"))
                .distinct()
                .map(source -> new LineageLink(source, self, owner));
        Stream<LineageLink> writes =
                owner.storage().filter(target -> owner.engine().equals("MaterializedView")).stream()
                        .map(target -> new LineageLink(self, target, owner));
        return Stream.concat(reads, writes).toList();
    }

    /** A name without a database may also be that of an array or a CTE. */
    private Stream<TableName> inDatabase(String database, String name) {
        return catalog.table(new TableName(database, name)).map(TableInfo::name).stream();
    }

    private Stream<TableName> sources(TableInfo owner) {
        String home = owner.name().database();
        return switch (owner.engine()) {
            case "Merge" -> merged(owner.engineArguments(), home);
            case "Distributed", "Buffer", "Alias" -> catalog.sourcesOf(owner).stream();
            default ->
                Stream.concat(
                        owner.select().stream().flatMap(select -> readBy(select, home)), loadedBefore(owner.row()));
        };
    }

    /** Such as the dictionary in a column's default. */
    private static Stream<TableName> loadedBefore(CatalogRow row) {
        List<String> databases = row.texts("loading_dependencies_database");
        List<String> tables = row.texts("loading_dependencies_table");
        return IntStream.range(0, row.text("engine").endsWith("View") ? 0 : tables.size())
                .mapToObj(i -> new TableName(databases.get(i), tables.get(i)));
    }

    private Stream<TableName> readBy(String select, String home) {
        Tokens tokens;
        try {
            tokens = Tokens.of(select, Map.of());
        } catch (UserException dictionaryQueryIsNoSql) {
            return Stream.empty();
        }
        BitSet tables = TablePositions.in(tokens);
        return Stream.concat(
                TableReferences.in(tokens).tables().stream(),
                IntStream.range(0, tokens.size()).filter(tokens::isCall).boxed().flatMap(call -> {
                    String function = tokens.value(call);
                    if (LOOKUP.matcher(function).matches()) {
                        return Stream.of(
                                tokens.isName(call + 2)
                                        ? TableName.at(tokens, call + 2)
                                        : TableName.parse(tokens.value(call + 2))
                                                .orElse(new TableName("", tokens.value(call + 2))));
                    }
                    if (!tables.get(call)) {
                        return Stream.empty();
                    }
                    List<List<String>> arguments =
                            DdlReader.engineArguments(tokens.between(call, tokens.after(call + 1)));
                    return function.equals("merge")
                            ? merged(arguments, home)
                            : catalog.sourcesOf(function, arguments).stream();
                }));
    }

    private Stream<TableName> merged(List<List<String>> arguments, String home) {
        if (arguments.isEmpty() || arguments.contains(List.of())) {
            return Stream.empty();
        }
        List<String> first = arguments.size() > 1 ? arguments.get(0) : List.of("");
        String given = first.get(first.size() - 1);
        String database = given.isEmpty() || given.equals("currentDatabase") ? home : given;
        String names = arguments.get(arguments.size() - 1).get(0);
        return matched
                .computeIfAbsent(
                        List.of(database, first.size() > 1, names),
                        unused -> matching(database, first.size() > 1, names))
                .stream();
    }

    private List<TableName> matching(String database, boolean isPattern, String names) {
        try {
            return catalog.listings().matching(database, isPattern, names);
        } catch (QueryFailure failure) {
            if (failure.code() == ErrorCodes.CANNOT_COMPILE_REGEXP) {
                return List.of();
            }
            throw failure;
        }
    }
}
