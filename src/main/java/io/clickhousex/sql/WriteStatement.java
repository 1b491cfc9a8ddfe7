package io.clickhousex.sql;

import io.clickhousex.sql.lex.InsertHead;
import io.clickhousex.sql.lex.OperandBoundaries;
import io.clickhousex.sql.lex.Tokens;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Any one statement, for a profile that allows writes. */
public final class WriteStatement implements Statement {
    private final String text;
    private final Map<String, String> parameters;
    private final Optional<String> destructive;
    private final List<InputTable> inputs;

    WriteStatement(String text, Map<String, String> parameters, Optional<String> destructive) {
        this(text, parameters, destructive, List.of());
    }

    private WriteStatement(
            String text, Map<String, String> parameters, Optional<String> destructive, List<InputTable> inputs) {
        this.inputs = inputs;
        this.text = text;
        this.parameters = Map.copyOf(parameters);
        this.destructive = destructive;
    }

    @Override
    public String text() {
        return text;
    }

    @Override
    public Map<String, String> parameters() {
        return parameters;
    }

    @Override
    public List<InputTable> inputs() {
        return inputs;
    }

    /** The same, reading these tables. */
    public WriteStatement with(List<InputTable> tables) {
        return new WriteStatement(text, parameters, destructive, List.copyOf(tables));
    }

    public boolean isInsert() {
        return head().isInsert();
    }

    /** Whether its rows follow in its own text, which is what the server may insert asynchronously. */
    public boolean hasInlineRows() {
        return head().data() != InsertHead.Data.NONE;
    }

    /** All that is SQL in it, which leaves out the data of an INSERT in a format other than Values. */
    Tokens tokens() {
        return head().data() == InsertHead.Data.RAW
                ? Tokens.until(text, parameters, new InsertHead())
                : Tokens.of(text, parameters);
    }

    private InsertHead head() {
        InsertHead head = new InsertHead();
        var unused = Tokens.until(text, Map.of(), head);
        return head;
    }

    /** The first of these settings that the statement names in a SETTINGS clause, if it is a select. */
    public Optional<String> selectSets(Set<String> settings) {
        InsertHead insert = new InsertHead();
        Tokens tokens = Tokens.until(text, Map.of(), insert);
        if (insert.isInsert() || !(tokens.is(0, '(') || OperandBoundaries.opensSelect(tokens, 0))) {
            return Optional.empty();
        }
        return IntStream.range(0, tokens.size())
                .dropWhile(i -> !tokens.is(i, "SETTINGS"))
                .filter(i -> tokens.isName(i) && (tokens.is(i - 1, "SETTINGS") || tokens.is(i - 1, ',')))
                .mapToObj(tokens::value)
                .filter(settings::contains)
                .findFirst();
    }

    /** The operation that removes or overwrites data, such as {@code DROP PARTITION}, if there is one. */
    public Optional<String> destructive() {
        return destructive;
    }
}
