package io.clickhousex.advice.errors.names;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.errors.failed.ColumnTypes;
import io.clickhousex.advice.errors.failed.ErrorKind;
import io.clickhousex.advice.errors.failed.FailedQuery;
import io.clickhousex.advice.errors.text.Replacement;
import io.clickhousex.advice.errors.text.SqlText;
import io.clickhousex.sql.lex.SqlQuoting;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** A name before a dot that is another table than the column's, no table at all, or a column with keys. */
public final class WrongQualifier implements ErrorKind {

    @Override
    public Optional<String> explain(FailedQuery failed) {
        return ColumnUse.find(failed)
                .filter(use -> !use.qualifier().isEmpty())
                .flatMap(use -> keyOfColumn(use).or(() -> otherTable(use)).or(() -> unread(use)));
    }

    private static Optional<String> keyOfColumn(ColumnUse use) {
        SqlText sql = use.failed().sql();
        for (int end = use.from() + 1; end < use.to(); end += 2) {
            String type = ColumnTypes.bare(use.failed().columns().typeOf(use.from(), end));
            if (type.matches("String|Map.*")) {
                String column = sql.between(use.from(), end);
                List<String> keys = IntStream.iterate(end + 1, at -> at < use.to(), at -> at + 2)
                        .mapToObj(at -> SqlQuoting.literal(sql.tokens().value(at)))
                        .toList();
                return Optional.of(column + " is " + type + ", and a dot does not reach into it. "
                        + new Replacement(
                                use.text(),
                                type.equals("String")
                                        ? "JSONExtractString(" + column + ", " + String.join(", ", keys) + ")"
                                        : column + "[" + String.join("][", keys) + "]"));
            }
        }
        return Optional.empty();
    }

    /** The name of a WITH subquery, or an alias from another SELECT. */
    private static Optional<String> unread(ColumnUse use) {
        return Optional.of(NoteText.identifier(use.qualifier()))
                .filter(name -> use.to() == use.from() + 3
                        && use.sources().isEmpty()
                        && use.failed()
                                .columns()
                                .typeOf(use.from(), use.from() + 1)
                                .isEmpty())
                .map(name -> use.text() + " is unknown, because this SELECT reads nothing called " + name
                        + ". Join it in FROM, or use a name that stands there.");
    }

    private static Optional<String> otherTable(ColumnUse use) {
        String qualifier = NoteText.identifier(use.qualifier());
        String column = NoteText.identifier(use.column());
        return use.select().sources().stream()
                .filter(source -> use.failed().columns().of(source).containsKey(use.column()))
                .findFirst()
                .map(owner -> (use.sources().isEmpty()
                                ? "This SELECT reads nothing called " + qualifier
                                : qualifier + " has no column " + column)
                        + ". "
                        + new Replacement(
                                use.text(),
                                owner.name().isEmpty() ? column : NoteText.identifier(owner.name()) + "." + column));
    }
}
