package io.clickhousex.advice.model;

import io.clickhousex.advice.NoteText;
import io.clickhousex.sql.lex.TableName;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.FilenameUtils;

/**
 * A read of a table or a table function.
 *
 * @param name the table's, or the function's with no database
 * @param call present for a table function
 * @param isWhole false for a read that we cannot repeat, such as one with SAMPLE
 */
public record TableScan(int id, TableName name, Optional<FunctionCall> call, boolean isFinal, boolean isWhole)
        implements Relation {
    @Override
    public List<Relation> inputs() {
        return List.of();
    }

    @Override
    public String label() {
        return call.map(function -> function.calls("file") && function.argument(0) instanceof Constant path
                        ? NoteText.quoted(FilenameUtils.getName(path.text()))
                        : name.name() + "(…)")
                .orElseGet(() -> NoteText.table(name));
    }
}
