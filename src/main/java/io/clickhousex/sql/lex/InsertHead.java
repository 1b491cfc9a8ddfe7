package io.clickhousex.sql.lex;

import java.util.function.Predicate;

/** Stops the lexer where the data of an INSERT begins, since data need not be SQL. It sees each token once. */
public final class InsertHead implements Predicate<Tokens> {
    public enum Data {
        NONE,
        /** Rows of SQL literals and expressions, which may hold placeholders. */
        VALUES,
        /** Bytes in the named format. */
        RAW
    }

    private int depth;
    private int table = -1;
    private boolean select;
    private Data data = Data.NONE;

    public Data data() {
        return data;
    }

    public boolean isInsert() {
        return table >= 0;
    }

    @Override
    public boolean test(Tokens tokens) {
        int last = tokens.size() - 1;
        depth += tokens.is(last, '(') || tokens.is(last, '[')
                ? 1
                : tokens.is(last, ')') || tokens.is(last, ']') ? -1 : 0;
        if (depth > 0) {
            return false;
        }
        if (!isInsert()) {
            boolean opens = last == 1 || tokens.is(0, "WITH") || tokens.is(0, "EXECUTE");
            table = opens && tokens.is(last - 1, "INSERT", "INTO") ? last + 1 : -1;
        } else if (last == table && (tokens.is(last, "TABLE") || tokens.is(last, "FUNCTION"))) {
            table++;
        } else if (last > table) {
            data = dataAfter(tokens, last);
        }
        return data != Data.NONE;
    }

    private Data dataAfter(Tokens tokens, int last) {
        boolean format = select
                ? FormatClause.isClause(tokens, last - 1) && OperandBoundaries.endsOperand(tokens, last - 2)
                : last - 1 > table && tokens.keyword(last - 1).equals("FORMAT") && tokens.isName(last);
        if (format) {
            return tokens.is(last, "Values") ? Data.VALUES : Data.RAW;
        }
        select |= OperandBoundaries.opensSelect(tokens, last) && !tokens.is(last - 1, '.');
        return !select && tokens.keyword(last).equals("VALUES") ? Data.VALUES : Data.NONE;
    }
}
