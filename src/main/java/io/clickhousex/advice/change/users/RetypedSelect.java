package io.clickhousex.advice.change.users;

import static java.util.stream.Collectors.joining;

import io.clickhousex.advice.change.ChangeFinding;
import io.clickhousex.advice.change.ChangeProbe;
import io.clickhousex.advice.change.design.ViewTarget;
import io.clickhousex.catalog.TableInfo;
import io.clickhousex.clickhouse.transport.QueryFailure;
import io.clickhousex.sql.DdlReader;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.TableName;
import io.clickhousex.sql.lex.TablePositions;
import io.clickhousex.sql.lex.Tokens;
import java.util.BitSet;
import java.util.Map;
import java.util.Optional;

/** Tries a view's select as if a column had its new type already. */
record RetypedSelect(TableInfo table, String column, String type, ChangeProbe probe) {
    /** Why the view would fail, if it would. Throws if it cannot be tried. */
    Optional<String> fault(TableInfo view) {
        String select = DdlReader.withArguments(view.select().orElseThrow(), Map.of());
        Map<String, String> target =
                ViewTarget.typesOf(probe.table(view.storage().orElse(view.name())));
        // What fails with the old type too says nothing of the new one.
        var unused = probe.outputs(withSubquery(select, SqlQuoting.identifier(column)));
        try {
            return ViewTarget.misfit(
                    withSubquery(
                            select, "CAST(%s, %s)".formatted(SqlQuoting.identifier(column), SqlQuoting.literal(type))),
                    view.engine().equals("MaterializedView") ? target : Map.of(),
                    probe);
        } catch (QueryFailure failure) {
            // The value that stands in for a parameter may be all that fails.
            if (!select.equals(view.select().orElseThrow())
                    && !failure.serverText().matches("(?s).*\\((ILLEGAL_TYPE_OF_ARGUMENT|NO_COMMON_TYPE)\\).*")) {
                throw failure;
            }
            return Optional.of(ChangeFinding.cause(failure));
        }
    }

    private String withSubquery(String select, String value) {
        String subquery = table.columns().stream()
                .map(own -> (own.name().equals(column) ? value + " AS " : "") + SqlQuoting.identifier(own.name()))
                .collect(joining(", ", "(SELECT ", " FROM " + table.name() + ")"));
        Tokens tokens = Tokens.of(select, Map.of());
        BitSet tables = TablePositions.in(tokens);
        StringBuilder text = new StringBuilder(select);
        for (int i = tables.length() - 1; i >= 0; i = tables.previousSetBit(i - 1)) {
            if (tokens.isName(i) && TableName.at(tokens, i).equals(table.name())) {
                int last = tokens.lastPart(i);
                boolean hasAlias = tokens.is(last + 1, "AS");
                int modifier = last + (hasAlias ? 3 : 1);
                text.replace(
                        tokens.start(i),
                        tokens.end(tokens.is(modifier, "FINAL") ? modifier : modifier - 1),
                        subquery + " AS " + tokens.text(modifier - 1));
            }
        }
        return text.toString();
    }
}
