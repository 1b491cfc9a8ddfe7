package io.clickhousex.advice.errors.types;

import io.clickhousex.advice.errors.failed.ErrorKind;
import io.clickhousex.advice.errors.failed.FailedQuery;
import io.clickhousex.sql.lex.DataType;
import java.util.Optional;
import java.util.regex.Pattern;

/** An aggregate state that is used like a value. */
public final class UnmergedState implements ErrorKind {

    private static final Pattern ILLEGAL_TYPES = Pattern.compile("^Illegal types? (.*?) of ");

    @Override
    public Optional<String> explain(FailedQuery failed) {
        return failed.error()
                .find(ILLEGAL_TYPES)
                .flatMap(DataType::stateReader)
                .map(merge -> failed.error().cause() + " Read the state with " + merge + "(…).");
    }
}
