package io.clickhousex.sql.lex;

/** A table as the engine reads its name. An empty database is the default one. */
public record TableName(String database, String name) {
    public static TableName at(Tokens tokens, int index) {
        int last = tokens.lastPart(index);
        return new TableName(last == index ? "" : tokens.value(index), tokens.value(last));
    }

    @Override
    public String toString() {
        return database.isEmpty() ? name : database + "." + name;
    }
}
