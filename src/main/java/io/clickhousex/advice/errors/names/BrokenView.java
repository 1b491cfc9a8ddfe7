package io.clickhousex.advice.errors.names;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.errors.failed.ErrorKind;
import io.clickhousex.advice.errors.failed.FailedQuery;
import io.clickhousex.catalog.TableInfo;
import io.clickhousex.clickhouse.transport.ErrorCodes;
import io.clickhousex.sql.TableReferences;
import io.clickhousex.sql.lex.TableName;
import io.clickhousex.sql.lex.Tokens;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** A view whose own SQL names a column that is gone. */
public final class BrokenView implements ErrorKind {

    @Override
    public Optional<String> explain(FailedQuery failed) {
        if (!failed.error().is(ErrorCodes.UNKNOWN_IDENTIFIER)
                || ColumnUse.find(failed).isPresent()) {
            return Optional.empty();
        }
        return blamed(failed, failed.sql().tokens(), new HashSet<>())
                .map(view -> "The view " + NoteText.table(view)
                        + " is broken: its SQL reads "
                        + NoteText.brief(failed.error().name())
                        + ", which its tables no longer have. Query those tables instead; SHOW CREATE VIEW "
                        + NoteText.table(view) + " names them.");
    }

    /** The innermost view that uses the name. */
    private static Optional<TableName> blamed(FailedQuery failed, Tokens query, Set<TableName> seen) {
        String column = failed.error().name().replaceFirst(".*\\.", "");
        for (TableName name : TableReferences.in(query).tables()) {
            Optional<TableName> found = Optional.of(name)
                    .filter(seen::add)
                    .flatMap(failed.catalog()::table)
                    .flatMap(TableInfo::viewSelect)
                    .map(select -> Tokens.of(select, Map.of()))
                    .flatMap(view -> blamed(failed, view, seen)
                            .or(() -> Optional.of(name)
                                    .filter(self -> IntStream.range(0, view.size())
                                            .anyMatch(at -> view.isName(at)
                                                    && view.value(at).equals(column)))));
            if (found.isPresent()) {
                return found;
            }
        }
        return Optional.empty();
    }
}
