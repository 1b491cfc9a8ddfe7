package io.clickhousex.sql;

import io.clickhousex.sql.lex.InsertHead;
import io.clickhousex.sql.lex.KeywordSet;
import io.clickhousex.sql.lex.TableName;
import io.clickhousex.sql.lex.Tokens;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** What a write acts on, and where {@code ON CLUSTER} would stand in it. */
public final class WriteTarget {
    /** How far the statement reaches by itself. */
    public enum Kind {
        INSERT,
        /** An insert into {@code cluster} or {@code remote}. */
        INSERT_ELSEWHERE,
        /** Replicas of a table pass it on to each other. */
        CHANGES_TABLE,
        CREATES,
        /** The object has that name no longer. */
        REMOVES,
        /** It acts on one server, whatever the engine. */
        CHANGES_DEFINITION,
        /** Users, roles and grants. */
        ACCESS,
        /** {@code KILL} and {@code SYSTEM}, which even ClickHouse Cloud runs on one node. */
        CONTROLS_SERVER,
        /** It has {@code ON CLUSTER} already, or has no such form. */
        OTHER
    }

    private static final Set<String> TABLES = KeywordSet.of("TABLE VIEW DICTIONARY");
    private static final Set<String> ACCESS_OBJECTS = KeywordSet.of("USER ROLE QUOTA ROW POLICY SETTINGS PROFILE");
    private static final Set<String> FILLERS = KeywordSet.of("OR REPLACE MATERIALIZED IF NOT EXISTS EMPTY");
    private static final int MAX_REST_CHARS = 160;

    private final Tokens tokens;
    private Kind kind = Kind.OTHER;
    private String database = "";
    private boolean isTable;

    /** The tokens of the object's name are from here to the one before {@code clause}. Zero for none. */
    private int name;

    /** The token before which the clause belongs. Zero where that depends on more than we read. */
    private int clause;

    public WriteTarget(WriteStatement statement) {
        InsertHead head = new InsertHead();
        tokens = Tokens.until(statement.text(), statement.parameters(), head);
        if (head.isInsert()) {
            readInsert();
        } else if (find(0, at -> tokens.is(at, "ON", "CLUSTER")) == tokens.size()) {
            read(tokens.keyword(0));
        }
    }

    private void readInsert() {
        int at = find(0, i -> tokens.is(i, "INSERT", "INTO")) + 2;
        at += tokens.is(at, "TABLE") ? 1 : 0;
        if (!tokens.is(at, "FUNCTION")) {
            table(Kind.INSERT, at);
        } else if (tokens.keyword(at + 1).matches("CLUSTER.*|REMOTE.*")) {
            kind = Kind.INSERT_ELSEWHERE;
        }
    }

    private void read(String verb) {
        switch (verb) {
            case "DELETE" -> table(Kind.CHANGES_TABLE, 2);
            case "UPDATE" -> table(Kind.CHANGES_TABLE, 1);
            case "TRUNCATE", "OPTIMIZE", "ALTER" -> object(Kind.CHANGES_TABLE);
            case "CREATE", "REPLACE", "ATTACH", "UNDROP" ->
                object(tokens.is(1, "OR") || verb.equals("REPLACE") ? Kind.CHANGES_DEFINITION : Kind.CREATES);
            case "DROP", "DETACH" -> object(Kind.REMOVES);
            case "RENAME", "EXCHANGE" -> {
                object(verb.equals("RENAME") ? Kind.REMOVES : Kind.CHANGES_DEFINITION);
                clause = find(name + 1, at -> tokens.keyword(at).equals("SETTINGS") && tokens.is(at + 2, '='));
            }
            case "GRANT", "REVOKE" -> {
                kind = Kind.ACCESS;
                clause = 1;
            }
            case "KILL" -> {
                kind = Kind.CONTROLS_SERVER;
                clause = 2;
            }
            case "SYSTEM" -> kind = Kind.CONTROLS_SERVER;
            default -> kind = Kind.OTHER;
        }
    }

    private void object(Kind usual) {
        boolean ofAllTables = tokens.is(1, "ALL", "TABLES") || tokens.is(1, "TABLES", "FROM");
        int noun = ofAllTables ? find(1, at -> tokens.is(at, "FROM")) : pastFillers(1);
        String word = tokens.keyword(noun);
        if (word.equals("TEMPORARY")) {
            return;
        }
        if (word.equals("DATABASE") || word.equals("FUNCTION") || ofAllTables) {
            int at = pastFillers(noun + 1);
            kind = Kind.CHANGES_DEFINITION;
            database = tokens.is(0, "TRUNCATE") ? tokens.value(at) : "";
            clause = tokens.is(at + 1, "LIKE") || tokens.is(at + 1, "NOT") || tokens.is(at + 1, "ILIKE") ? 0 : at + 1;
        } else if (word.equals("INDEX")) {
            table(Kind.CHANGES_TABLE, find(noun + 2, at -> tokens.is(at, "ON")) + 1);
        } else if (TABLES.contains(word) || word.equals("TABLES")) {
            table(usual, pastFillers(noun + 1));
        } else if (tokens.is(0, "TRUNCATE")) {
            table(usual, noun);
        } else if (ACCESS_OBJECTS.contains(word)) {
            kind = Kind.ACCESS;
        }
    }

    private void table(Kind usual, int at) {
        name = at;
        isTable = true;
        database = TableName.at(tokens, at).database();
        clause = tokens.lastPart(at) + 1;
        while (usual == Kind.REMOVES && tokens.is(clause, ',')) {
            clause = tokens.lastPart(clause + 1) + 1;
        }
        clause += tokens.is(clause, "UUID") ? 2 : 0;
        boolean staysOnReplica = tokens.keyword(clause + 1).matches("SETTING|COMMENT")
                && tokens.keyword(clause).matches("MODIFY|RESET");
        kind = usual == Kind.CHANGES_TABLE && staysOnReplica ? Kind.CHANGES_DEFINITION : usual;
    }

    /** A word before a dot or at the end is a name, even if it could be a keyword. */
    private int pastFillers(int from) {
        return find(
                from, at -> !FILLERS.contains(tokens.keyword(at)) || tokens.is(at + 1, '.') || at + 1 == tokens.size());
    }

    private int find(int from, IntPredicate wanted) {
        int at = from;
        while (at < tokens.size() && !wanted.test(at)) {
            at = tokens.after(at);
        }
        return at;
    }

    public Kind kind() {
        return kind;
    }

    /** The first table, view or dictionary that it names. */
    public Optional<TableName> table() {
        return isTable ? Optional.of(TableName.at(tokens, name)) : Optional.empty();
    }

    /** The database whose tables it acts on, if it names one. */
    public String database() {
        return database;
    }

    public boolean truncates() {
        return tokens.is(0, "TRUNCATE");
    }

    /** Whether the statement's own SETTINGS switch on one of these, if they name one. */
    public Optional<Boolean> switchesOn(Set<String> settings) {
        return IntStream.range(0, tokens.size())
                .dropWhile(at -> !tokens.is(at, "SETTINGS"))
                .filter(at -> tokens.isName(at) && settings.contains(tokens.value(at)))
                .mapToObj(at -> !tokens.is(at + 1, '=') || !tokens.value(at + 2).matches("(?i)0|false"))
                .findFirst();
    }

    /** The statement with the clause, on another table if one is given. A rest that is long or may hold a secret is left out. */
    public String onCluster(String cluster, Optional<TableName> instead) {
        String on = "ON CLUSTER " + cluster;
        if (clause == 0) {
            return tokens.keyword(0) + " … " + on;
        }
        int end = Math.min(clause, tokens.size());
        String head =
                instead.map(other -> tokens.between(0, name) + " " + other).orElse(tokens.between(0, end));
        String rest = tokens.between(end, tokens.size());
        boolean isShown = rest.length() <= MAX_REST_CHARS
                && !tokens.keyword(0).matches("CREATE|REPLACE|ATTACH")
                && !tokens.is(end, "MODIFY", "QUERY");
        return head + " " + on + (rest.isEmpty() ? "" : isShown ? " " + rest : " …");
    }
}
