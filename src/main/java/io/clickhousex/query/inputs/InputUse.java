package io.clickhousex.query.inputs;

import io.clickhousex.core.UserException;
import io.clickhousex.sql.InputTable;
import io.clickhousex.sql.Statement;
import io.clickhousex.sql.WriteStatement;
import io.clickhousex.sql.lex.Tokens;
import java.util.stream.IntStream;

/** Refuses a statement that would not read an input as its author means. */
final class InputUse {
    private InputUse() {}

    static void require(Statement statement, InputRequest input) {
        if (statement instanceof WriteStatement write) {
            requireLoad(write, input);
        }
        if (!InputTable.isNamedIn(statement, input.name())) {
            throw new UserException(input.label() + " is not used. Read it as a table, as in FROM " + input.name()
                    + ", or leave it out.");
        }
    }

    /** A mutation, a view or another node would look for the table after it has gone, or find a real one of that name. */
    private static void requireLoad(WriteStatement write, InputRequest input) {
        Tokens tokens = Tokens.of(write.hasInlineRows() ? "" : write.text(), write.parameters());
        int select = IntStream.range(0, tokens.size())
                .filter(i -> tokens.is(i, "SELECT"))
                .findFirst()
                .orElse(0);
        boolean createsTable = tokens.is(0, "CREATE", "TABLE")
                || tokens.is(0, "REPLACE", "TABLE")
                || tokens.is(0, "CREATE", "OR", "REPLACE", "TABLE");
        if (select == 0
                || !(write.isInsert() || createsTable)
                || IntStream.range(0, select).anyMatch(i -> tokens.is(i, "ON", "CLUSTER"))) {
            throw new UserException(
                    "An input lasts for one statement on one server, so only INSERT … SELECT and CREATE TABLE … AS SELECT"
                            + " can take it, without ON CLUSTER. Load it into a table first, and use that.");
        }
        for (int i = 0; i < tokens.size(); i++) {
            if (tokens.value(i).equals(input.name())
                    && !tokens.is(i + 1, '.')
                    && tokens.keyword(i - 1).matches("INTO|TABLE|EXISTS")) {
                throw new UserException(
                        input.label() + " would hide the table that the statement writes to. Rename the input.");
            }
        }
    }
}
