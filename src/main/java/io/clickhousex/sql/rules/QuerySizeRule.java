package io.clickhousex.sql.rules;

import io.clickhousex.core.UserException;
import io.clickhousex.sql.lex.InsertHead;
import io.clickhousex.sql.lex.TokenKind;
import io.clickhousex.sql.lex.Tokens;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

/** Refuses SQL that is surely over the login's {@code max_query_size}, before the other rules spend time on all of it. */
public final class QuerySizeRule implements Predicate<Tokens> {
    /** Shorter text is quickly judged, so the login is not asked. */
    private static final int SHORT_CHARS = 64 << 10;

    /** A closing FORMAT clause is not sent. */
    private static final int FORMAT_CHARS = 100;

    private final InsertHead insert = new InsertHead();
    private final long maxBytes;
    private long replacedChars;

    private QuerySizeRule(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    /** The data of an INSERT does not count, nor do comments after the last token. */
    public static void check(String sql, LongSupplier maxBytes) {
        long limit = sql.length() > SHORT_CHARS ? maxBytes.getAsLong() : Long.MAX_VALUE;
        if (sql.length() > limit) {
            Tokens.until(sql, Map.of(), new QuerySizeRule(limit));
        }
    }

    public static UserException exceeded(long maxBytes) {
        return new UserException(
                "The statement is over the login's max_query_size of " + maxBytes + " bytes. Shorten it.");
    }

    @Override
    public boolean test(Tokens tokens) {
        int last = tokens.size() - 1;
        if (tokens.kind(last) == TokenKind.LITERAL_PLACEHOLDER) {
            replacedChars += tokens.end(last) - tokens.start(last);
        }
        if (last >= 0 && !tokens.is(last, ';') && tokens.end(last) - replacedChars - FORMAT_CHARS > maxBytes) {
            throw exceeded(maxBytes);
        }
        return insert.test(tokens);
    }
}
