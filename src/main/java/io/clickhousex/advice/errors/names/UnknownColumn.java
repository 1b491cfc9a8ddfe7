package io.clickhousex.advice.errors.names;

import static java.util.stream.Collectors.joining;

import io.clickhousex.advice.BestEffort;
import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.errors.failed.ErrorKind;
import io.clickhousex.advice.errors.failed.FailedQuery;
import io.clickhousex.advice.errors.failed.ServerError;
import io.clickhousex.advice.errors.text.SqlText;
import io.clickhousex.clickhouse.transport.ErrorCodes;
import io.clickhousex.sql.TableReferences;
import io.clickhousex.sql.lex.TableName;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** A column that no table in reach has. */
public final class UnknownColumn implements ErrorKind {

    private static final Pattern HINT = Pattern.compile("(Maybe you meant:? \\[[^\\]]{1,200}])");

    @Override
    public Optional<String> explain(FailedQuery failed) {
        ServerError error = failed.error();
        if (!error.is(ErrorCodes.UNKNOWN_IDENTIFIER)) {
            return Optional.empty();
        }
        String column = error.name().substring(error.name().lastIndexOf('.') + 1);
        if (error.cause().contains("using identifier")) {
            return Optional.of("USING needs " + NoteText.identifier(column) + " on both sides of the join, and the "
                    + (error.cause().contains("from left") ? "left" : "right")
                    + " lacks it. Join by a column of both, or with ON a.x = b.y.");
        }
        String quotes = failed.sql().text().contains('"' + error.name() + '"')
                ? "Double quotes make a name; a string takes single quotes. "
                : "";
        Optional<ColumnUse> use = ColumnUse.find(failed);
        List<TableName> inReach = use.stream()
                .flatMap(one -> one.sources().stream())
                .flatMap(source -> source.table().stream())
                .distinct()
                .toList();
        NearestNames names = new NearestNames(failed.catalog().search());
        Optional<String> hint = error.find(HINT).filter(words -> !words.contains("'" + error.name() + "'"));
        String near = BestEffort.quietly(() -> names.columns(
                        column,
                        inReach.isEmpty()
                                ? TableReferences.in(failed.sql().tokens()).tables()
                                : inReach))
                // The server knows aliases and the parts of a tuple too.
                .filter(words -> words.startsWith("Nearest") || hint.isEmpty())
                .or(() -> hint)
                .orElse("");
        String outside = use.map(UnknownColumn::outsideCatalogue).orElse("");
        String columns = (near + " " + outside).strip();
        String owner = use.flatMap(one -> BestEffort.quietly(() -> names.owner(column, inReach)))
                .map(tables -> " That name is a column of " + tables + ", which this SELECT would have to join.")
                .orElse("");
        return Optional.of(error.cause() + " " + quotes
                + (columns.isEmpty() ? "system.columns lists the columns." : columns) + owner);
    }

    /** The columns of a statement's only file are added with the notes on that file. */
    private static String outsideCatalogue(ColumnUse use) {
        SqlText sql = use.failed().sql();
        return sql.indexes()
                                .filter(at -> sql.isCall(at) && sql.tokens().is(at, "file"))
                                .count()
                        == 1
                ? ""
                : use.sources().stream()
                        .filter(source -> source.table().isEmpty()
                                && !use.failed().columns().of(source).isEmpty())
                        .limit(3)
                        .map(source -> (source.name().isEmpty() ? "The subquery" : NoteText.identifier(source.name()))
                                + " has "
                                + NoteText.brief(
                                        String.join(
                                                ", ",
                                                use.failed()
                                                        .columns()
                                                        .of(source)
                                                        .keySet()),
                                        160) + ".")
                        .collect(joining(" "));
    }
}
