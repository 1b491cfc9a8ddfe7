package io.clickhousex.context.stale;

import static java.util.stream.Collectors.toSet;

import io.clickhousex.context.folder.ContextSection;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.TableName;
import io.clickhousex.sql.lex.TokenKind;
import io.clickhousex.sql.lex.Tokens;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Looks up the names that one section has in backticks. What is plainly no table and no column is passed over. */
final class BacktickNames {
    private static final Pattern FILE_OR_HOST = Pattern.compile(
            "(?i).*\\.(md|sql|json|jsonl|ya?ml|csv|tsv|txt|parquet|xlsx|toml|py|js|sh|com|org|net|io|dev|cloud)");
    private static final Pattern NOT_A_NAME = Pattern.compile("[A-Z][A-Z0-9]*|(?i:null|true|false)|_.*");

    private final SchemaNames schema;
    private final Set<String> ownWords;
    private final List<TableName> subject;
    private final List<TableName> mentioned;
    private final ContextSection section;

    /** The own words are the names of tools and their arguments, and the strings of the rules. */
    BacktickNames(SchemaNames schema, ContextSection section, Set<String> ownWords) {
        this.schema = schema;
        this.section = section;
        this.ownWords = ownWords;
        subject = section.table().map(schema::tables).orElse(List.of());
        mentioned = Stream.concat(
                        subject.stream(),
                        Stream.of(section.passage().body().split("(?U)\\W+", -1))
                                .distinct()
                                .flatMap(word -> schema.tables(new TableName("", word)).stream()))
                .distinct()
                .toList();
    }

    void examine(Consumer<String> fault) {
        // The planner tells of a rule's missing table.
        section.table()
                .filter(table -> !table.database().isEmpty()
                        && section.rules().isEmpty()
                        && section.passage().title().startsWith(table.toString()))
                .flatMap(table -> dotted(List.of(table.database(), table.name()), true))
                .ifPresent(message -> fault.accept(section.source().say(message)));
        for (ContextSection.CodeSpan span : section.spans()) {
            faultsIn(span.text().strip())
                    .distinct()
                    .forEach(message -> fault.accept(span.source().say(message)));
        }
    }

    private Stream<String> faultsIn(String text) {
        Tokens tokens;
        try {
            tokens = Tokens.of(text, Map.of());
        } catch (UserException notSql) {
            return Stream.empty();
        }
        boolean alone = tokens.lastPart(0) == tokens.size() - 1;
        boolean isExpression = text.matches("(?is).*([(=<>\\[]| [-+*/] | (is|in|like|between) ).*")
                && IntStream.range(0, tokens.size())
                        .noneMatch(
                                i -> tokens.is(i, "SELECT") || (isPlainName(tokens, i) && isPlainName(tokens, i + 1)));
        Set<String> declared = IntStream.range(0, tokens.size())
                .filter(i -> tokens.is(i - 1, "AS") || (tokens.is(i + 1, '-') && tokens.is(i + 2, '>')))
                .mapToObj(tokens::text)
                .collect(toSet());
        return IntStream.range(0, tokens.size())
                .filter(i -> tokens.isName(i)
                        && tokens.kind(i) != TokenKind.TYPED_PLACEHOLDER
                        && !tokens.is(i - 1, '.')
                        && !declared.contains(tokens.text(i)))
                .boxed()
                .flatMap(i -> {
                    List<String> path = IntStream.iterate(i, at -> at <= tokens.lastPart(i), at -> at + 2)
                            .mapToObj(tokens::value)
                            .toList();
                    if (path.size() > 1) {
                        return dotted(path, alone || tokens.is(i - 1, "FROM") || tokens.is(i - 1, "JOIN")).stream();
                    }
                    boolean mayBeColumn = alone || (isExpression && !tokens.isCall(i) && isPlainName(tokens, i));
                    return mayBeColumn ? bare(path.get(0), alone).stream() : Stream.empty();
                });
    }

    private boolean isPlainName(Tokens tokens, int index) {
        return tokens.isName(index) && !schema.isKeyword(tokens.text(index));
    }

    /** An unknown first part may be an alias, unless the name stands where only a table or a column can. */
    private Optional<String> dotted(List<String> path, boolean isSurelyName) {
        String whole = String.join(".", path);
        TableName qualified = new TableName(path.get(0), path.get(1));
        if (!schema.tables(qualified).isEmpty()) {
            return path.size() == 2 || schema.hasColumn(qualified, path.subList(2, path.size()))
                    ? Optional.empty()
                    : Optional.of(qualified + " has no column " + path.get(2) + ".");
        }
        List<TableName> tables = schema.tables(new TableName("", path.get(0)));
        if (FILE_OR_HOST.matcher(whole).matches()
                || schema.isAnyColumn(path.get(0))
                || schema.isAnyColumn(whole)
                || tables.stream().anyMatch(table -> schema.hasColumn(table, path.subList(1, path.size())))) {
            return Optional.empty();
        }
        if (!tables.isEmpty()) {
            return Optional.of(tables.get(0) + " has no column " + path.get(1) + ".");
        }
        return schema.isDatabase(path.get(0)) || (isSurelyName && path.get(0).length() > 2)
                ? Optional.of("There is no table " + qualified + ".")
                : Optional.empty();
    }

    /** In a table's section, a column must be of that table or of another that the section names. */
    private Optional<String> bare(String name, boolean alone) {
        boolean known = NOT_A_NAME.matcher(name).matches()
                || ownWords.contains(name)
                || schema.isDatabase(name)
                || schema.isEngineWord(name)
                || !schema.tables(new TableName("", name)).isEmpty()
                || mentioned.stream().anyMatch(table -> schema.hasColumn(table, List.of(name)))
                || (subject.isEmpty() && schema.isAnyColumn(name))
                || (alone && (ownWords.contains(SqlQuoting.literal(name)) || isValue(name)));
        return known
                ? Optional.empty()
                : Optional.of((subject.isEmpty() ? "There is no table or column " : subject.get(0) + " has no column ")
                        + name + "." + (alone ? " If it is a value, put it in single quotes." : ""));
    }

    private boolean isValue(String word) {
        Stream<TableName> ofColumns = section.spans().stream().flatMap(span -> schema.tablesWith(span.text()));
        return Stream.concat(mentioned.stream(), ofColumns)
                .distinct()
                .limit(5)
                .anyMatch(table -> schema.isValue(table, word));
    }
}
