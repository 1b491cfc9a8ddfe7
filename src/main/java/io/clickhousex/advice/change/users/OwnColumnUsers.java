package io.clickhousex.advice.change.users;

import io.clickhousex.advice.NoteText;
import io.clickhousex.catalog.TableInfo;
import io.clickhousex.sql.DdlReader;
import io.clickhousex.sql.change.Change;
import io.clickhousex.sql.change.TableLayout;
import io.clickhousex.sql.lex.TokenSpan;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The keys, indexes and other columns of a table that use one of its columns. */
final class OwnColumnUsers {
    private OwnColumnUsers() {}

    static Stream<AffectedUser> of(TableInfo table, Change.ColumnChange change) {
        String column = change.column();
        TableLayout layout = DdlReader.layout(table.ddl());
        Map<String, TokenSpan> parts = new LinkedHashMap<>();
        parts.put("its sorting key", layout.sortingKey());
        parts.put("its partition key", layout.partitionKey());
        parts.put(
                table.engine().equals("Distributed") ? "its sharding key" : "its engine",
                layout.engine().afterName());
        parts.put("its TTL", layout.ttl());
        for (TokenSpan extra : layout.extras()) {
            parts.put(
                    "the " + extra.first().toLowerCase(Locale.ROOT) + " "
                            + NoteText.identifier(extra.afterName().first()),
                    extra.afterName().afterName().before("TYPE"));
        }
        layout.columns()
                .forEach(other -> parts.put("the column " + NoteText.identifier(other.name()), other.expression()));
        return parts.entrySet().stream()
                .filter(part -> part.getValue().mentions(column))
                .map(part -> new AffectedUser(part.getKey(), false));
    }
}
