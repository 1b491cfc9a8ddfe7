package io.clickhousex.sql.change;

import io.clickhousex.sql.change.Change.Fate;
import io.clickhousex.sql.lex.InsertHead;
import io.clickhousex.sql.lex.KeywordSet;
import io.clickhousex.sql.lex.OperandBoundaries;
import io.clickhousex.sql.lex.TableName;
import io.clickhousex.sql.lex.TokenSpan;
import io.clickhousex.sql.lex.Tokens;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads what a write would do from the engine's own formatting of it. What it does not know gives no change. */
public final class ChangeReader {
    private static final Set<String> OF_DATA = KeywordSet.of("TABLE VIEW DICTIONARY DATABASE");

    private ChangeReader() {}

    /** False for a statement that surely has no change in it, judged by the caller's own text. */
    public static boolean mayFind(String sql) {
        InsertHead insert = new InsertHead();
        Tokens tokens = Tokens.until(sql, Map.of(), insert);
        if (insert.isInsert()) {
            return insert.data() == InsertHead.Data.NONE;
        }
        return IntStream.range(0, tokens.size()).anyMatch(i -> OperandBoundaries.joinsStatements(tokens, i))
                || switch (tokens.keyword(0)) {
                    case "DELETE", "UPDATE", "TRUNCATE", "OPTIMIZE", "RENAME", "EXCHANGE", "EXECUTE" -> true;
                    case "ALTER", "DROP", "DETACH", "CREATE", "REPLACE" ->
                        IntStream.range(1, 5).anyMatch(i -> OF_DATA.contains(tokens.keyword(i)));
                    default -> false;
                };
    }

    public static List<Change> read(String formatted) {
        return TokenSpan.of(formatted).split("PARALLEL WITH").stream()
                .flatMap(ChangeReader::statement)
                .toList();
    }

    private static Stream<Change> statement(TokenSpan whole) {
        TokenSpan rest = whole.afterName().skipping("TEMPORARY");
        return switch (whole.first()) {
            case "EXECUTE" -> statement(rest.skipping("AS").afterName());
            case "ALTER" -> rest.startsWith("TABLE") ? AlterReader.read(rest.afterName(), whole) : Stream.empty();
            case "DELETE", "UPDATE" -> {
                TokenSpan named = rest.skipping("FROM");
                yield Stream.of(AlterReader.rowEdit(
                        ChangeTarget.of(named, whole),
                        whole.first(),
                        ChangeTarget.rest(named).skipping("SET").before("SETTINGS"),
                        true));
            }
            case "TRUNCATE", "DROP", "DETACH" -> removals(rest, whole);
            case "RENAME" -> renames(rest, whole);
            case "EXCHANGE" -> swaps(rest.afterName().before("SETTINGS"), whole);
            case "OPTIMIZE" -> deduplication(rest.skipping("TABLE").before("SETTINGS"), whole);
            case "CREATE", "REPLACE" -> creation(rest.skipping("OR REPLACE", "TEMPORARY"), whole);
            case "INSERT" -> insert(rest.skipping("INTO", "TABLE"), whole);
            default -> Stream.empty();
        };
    }

    private static Stream<Change> removals(TokenSpan rest, TokenSpan whole) {
        String verb = whole.first();
        Fate fate = verb.equals("DROP") ? Fate.DROPPED : verb.equals("DETACH") ? Fate.DETACHED : Fate.EMPTIED;
        if (rest.startsWith("DATABASE", "ALL TABLES FROM", "TABLES FROM")) {
            String pattern = rest.startingAt(rest.before("NOT LIKE", "NOT ILIKE", "LIKE", "ILIKE")
                            .to())
                    .before("ON CLUSTER", "SYNC", "SETTINGS")
                    .text();
            return Stream.of(new Change.DatabaseRemoval(
                    ChangeTarget.of(rest.skipping("DATABASE", "ALL", "TABLES FROM"), whole),
                    verb + (pattern.isEmpty() ? " DATABASE" : " TABLES"),
                    fate,
                    pattern));
        }
        if (!rest.startsWith("TABLE", "VIEW", "DICTIONARY")) {
            return Stream.empty();
        }
        TokenSpan names = rest.afterName().before("SETTINGS");
        return names.split(",").stream()
                .map(name -> ChangeTarget.of(name, whole))
                .map(target -> new ChangeTarget(target.table(), target.cluster(), names.startsWith("IF EXISTS")))
                .map(target -> verb.equals("TRUNCATE")
                        ? new Change.PartRemoval(target, verb, "", false)
                        : new Change.TableRemoval(target, verb, fate));
    }

    private static Stream<Change> renames(TokenSpan rest, TokenSpan whole) {
        if (rest.startsWith("DATABASE")) {
            return Stream.of(new Change.DatabaseRemoval(
                    ChangeTarget.of(rest.afterName(), whole), "RENAME DATABASE", Fate.RENAMED, ""));
        }
        List<TokenSpan> pairs = rest.afterName().before("SETTINGS").split(",");
        List<TableName> taken =
                pairs.stream().map(pair -> pair.after("TO").table()).toList();
        return IntStream.range(0, pairs.size()).boxed().flatMap(i -> {
            ChangeTarget target = ChangeTarget.of(pairs.get(i), whole);
            boolean isStopover = taken.subList(0, i).contains(target.table());
            return isStopover
                    ? Stream.empty()
                    : Stream.of(new Change.TableRemoval(
                            target, "RENAME", taken.contains(target.table()) ? Fate.SUCCEEDED : Fate.RENAMED));
        });
    }

    private static Stream<Change> swaps(TokenSpan pairs, TokenSpan whole) {
        return pairs.split(",").stream()
                .flatMap(pair -> Stream.of(
                        new Change.TableSwap(
                                ChangeTarget.of(pair, whole),
                                "EXCHANGE",
                                pair.after("AND").table()),
                        new Change.TableSwap(ChangeTarget.of(pair.after("AND"), whole), "EXCHANGE", pair.table())));
    }

    private static Stream<Change> deduplication(TokenSpan named, TokenSpan whole) {
        TokenSpan rest = ChangeTarget.rest(named);
        return rest.has("DEDUPLICATE") && !rest.has("DRY RUN")
                ? Stream.of(new Change.Deduplication(
                        ChangeTarget.of(named, whole),
                        "DEDUPLICATE",
                        AlterReader.partitionFilter(rest.before("FINAL", "FORCE", "DEDUPLICATE")),
                        rest.after("BY").text(),
                        rest.has("FINAL", "FORCE")))
                : Stream.empty();
    }

    private static Stream<Change> creation(TokenSpan kind, TokenSpan whole) {
        if (!kind.startsWith("TABLE", "VIEW", "MATERIALIZED VIEW")) {
            return Stream.empty();
        }
        TokenSpan named = kind.skipping("MATERIALIZED").afterName();
        ChangeTarget target = ChangeTarget.of(named, whole);
        TokenSpan rest = ChangeTarget.rest(named);
        TokenSpan head = rest.before("AS SELECT", "AS WITH", "AS (");
        String select = rest.startingAt(head.to() + 1).before("COMMENT").text();
        boolean replaces = whole.startsWith("CREATE OR REPLACE", "REPLACE");
        String verb = replaces ? "CREATE OR REPLACE" : "CREATE";
        TableLayout layout = new TableLayout(head);
        Stream.Builder<Change> changes = Stream.builder();
        if (replaces) {
            changes.add(new Change.TableRemoval(target, "REPLACE", Fate.EMPTIED));
        }
        if (kind.startsWith("MATERIALIZED")) {
            TokenSpan to = head.before("ENGINE").after("TO");
            return changes.add(new Change.NewView(
                            target,
                            verb,
                            to.isEmpty() ? Optional.empty() : Optional.of(to.table()),
                            layout,
                            select,
                            !head.has("POPULATE", "REFRESH"),
                            head.has("REFRESH")))
                    .build();
        }
        TokenSpan model = head.after("AS");
        boolean copies = !model.isEmpty() && !model.afterName().startsWith("(");
        Change.NewTable table = new Change.NewTable(
                target, verb, layout, select.isEmpty() && copies ? "SELECT * FROM " + model.table() : select);
        if (replaces) {
            changes.add(new Change.Replacement(target, "REPLACE", table));
        }
        if (kind.startsWith("TABLE")) {
            changes.add(table);
            if (!select.isEmpty() && !head.has("EMPTY") && !layout.columns().isEmpty()) {
                changes.add(new Change.InsertSelect(target, verb, List.of(), select, Optional.of(layout)));
            }
        }
        return changes.build();
    }

    private static Stream<Change> insert(TokenSpan named, TokenSpan whole) {
        TokenSpan rest = named.afterName();
        TokenSpan list =
                rest.bracketed().startsWith("SELECT", "WITH", "(") ? rest.startingAt(rest.to()) : rest.bracketed();
        TokenSpan tail = list.isEmpty() ? rest : rest.startingAt(list.to() + 1);
        TokenSpan select = tail.startingAt(tail.before("SELECT", "WITH", "(").to());
        return named.startsWith("FUNCTION") || select.isEmpty()
                ? Stream.empty()
                : Stream.of(new Change.InsertSelect(
                        ChangeTarget.of(named, whole),
                        "INSERT",
                        list.split(",").stream().map(TokenSpan::dottedName).toList(),
                        select.text(),
                        Optional.empty()));
    }
}
