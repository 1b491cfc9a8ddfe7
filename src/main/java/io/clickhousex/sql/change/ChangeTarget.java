package io.clickhousex.sql.change;

import io.clickhousex.sql.lex.TableName;
import io.clickhousex.sql.lex.TokenSpan;
import java.util.Optional;

/**
 * What a statement names first.
 *
 * @param cluster the name after ON CLUSTER
 * @param mayBeAbsent whether the statement also runs without it, as with IF EXISTS
 */
public record ChangeTarget(TableName table, Optional<String> cluster, boolean mayBeAbsent) {
    /** From a span that opens with the name, or with IF EXISTS. */
    static ChangeTarget of(TokenSpan named, TokenSpan statement) {
        TokenSpan name = named.skipping("IF NOT EXISTS", "IF EXISTS", "IF EMPTY");
        return new ChangeTarget(
                name.table(),
                Optional.of(statement.after("ON CLUSTER").first()).filter(cluster -> !cluster.isEmpty()),
                named.startsWith("IF EXISTS") || statement.startsWith("CREATE"));
    }

    /** What follows the name and its cluster. */
    static TokenSpan rest(TokenSpan named) {
        TokenSpan rest =
                named.skipping("IF NOT EXISTS", "IF EXISTS", "IF EMPTY").afterName();
        return rest.startsWith("ON CLUSTER") ? rest.skipping("ON CLUSTER").afterName() : rest;
    }
}
