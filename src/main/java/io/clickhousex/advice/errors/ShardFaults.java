package io.clickhousex.advice.errors;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.errors.failed.ErrorKind;
import io.clickhousex.advice.errors.failed.FailedQuery;
import io.clickhousex.advice.errors.failed.ServerError;
import io.clickhousex.clickhouse.transport.ErrorCodes;
import io.clickhousex.sql.lex.Tokens;
import java.util.Optional;
import java.util.regex.Pattern;

/** The errors that only a query across shards can have. */
final class ShardFaults implements ErrorKind {
    private static final int DOUBLE_DISTRIBUTED = 288;
    private static final Pattern REMOTE = Pattern.compile("^Received from (\\S{1,200}?)\\. ");

    @Override
    public Optional<String> explain(FailedQuery failed) {
        ServerError error = failed.error();
        if (error.is(DOUBLE_DISTRIBUTED)) {
            Tokens tokens = failed.sql().tokens();
            // The server's own advice, to use local tables, loses rows. GLOBAL would repeat the unmatched rows of these
            // joins.
            boolean keepsRight = failed.sql()
                    .indexes()
                    .anyMatch(at -> tokens.keyword(at).matches("RIGHT|FULL") && !tokens.isCall(at));
            return Optional.of("Two Distributed tables cannot meet in a plain JOIN or IN. "
                    + (keepsRight
                            ? "Put the first in a subquery: FROM (SELECT * FROM first) AS alias."
                            : "Write GLOBAL JOIN, GLOBAL IN or GLOBAL NOT IN, and GLOBAL CROSS JOIN for a comma.")
                    + " Local tables would lose the matches that lie on other shards.");
        }
        // This server has already resolved the query, or it would not have sent it on.
        return error.find(REMOTE)
                .filter(node -> error.is(ErrorCodes.UNKNOWN_IDENTIFIER))
                .map(
                        node -> "The servers differ: this one knows "
                                + NoteText.identifier(
                                        error.name().substring(error.name().lastIndexOf('.') + 1)) + ", but " + node
                                + " does not. The local table needs that column on every node, as ALTER TABLE … ON CLUSTER gives it.");
    }
}
