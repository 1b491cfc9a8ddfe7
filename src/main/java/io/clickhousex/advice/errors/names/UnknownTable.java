package io.clickhousex.advice.errors.names;

import io.clickhousex.advice.BestEffort;
import io.clickhousex.advice.errors.failed.ErrorKind;
import io.clickhousex.advice.errors.failed.FailedQuery;
import io.clickhousex.advice.errors.failed.ServerError;
import io.clickhousex.clickhouse.transport.ErrorCodes;
import io.clickhousex.sql.TableReferences;
import io.clickhousex.sql.lex.TableName;
import java.util.Optional;
import java.util.regex.Pattern;

/** A table or a database that does not exist. */
public final class UnknownTable implements ErrorKind {

    private static final int NO_CREATE_QUERY = 390;
    private static final Pattern HINT = Pattern.compile("(Maybe you meant:? (?:\\[[^\\]]{1,200}]|\\S{1,200}\\?))");

    @Override
    public Optional<String> explain(FailedQuery failed) {
        ServerError error = failed.error();
        NearestNames names = new NearestNames(failed.catalog().search());
        if (error.is(ErrorCodes.UNKNOWN_DATABASE)) {
            return TableReferences.in(failed.sql().tokens()).tables().stream()
                    .filter(table -> error.cause().replace("`", "").contains(" " + table.database() + " "))
                    .findFirst()
                    .flatMap(names::tables)
                    .map(near -> error.cause() + " " + near);
        } else if (!error.is(ErrorCodes.UNKNOWN_TABLE)
                && !(error.is(NO_CREATE_QUERY) && error.text().contains("doesn't exist"))) {
            return Optional.empty();
        }

        TableName typed = TableName.ofDotted(error.name());
        return Optional.of(error.cause() + " "
                + BestEffort.quietly(() -> names.tables(typed))
                        .or(() -> error.find(HINT))
                        .orElse("system.tables lists the tables."));
    }
}
