package io.clickhousex.advice.model;

import io.clickhousex.advice.NoteText;
import io.clickhousex.sql.lex.TableName;
import java.util.List;

/**
 * A read of a view whose select the login can see.
 *
 * @param isWhole false if its parameters stand at default values, since their real ones are not known
 */
public record ViewScan(int id, TableName name, Relation query, boolean isWhole) implements Relation {
    @Override
    public List<Relation> inputs() {
        return List.of(query);
    }

    @Override
    public List<String> columnNames() {
        return query.columnNames();
    }

    @Override
    public String label() {
        return NoteText.table(name);
    }
}
