package io.clickhousex.advice.errors;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.errors.failed.ErrorKind;
import io.clickhousex.advice.errors.failed.FailedQuery;
import io.clickhousex.clickhouse.transport.ErrorCodes;
import java.util.Optional;
import java.util.regex.Pattern;

/** A read that the login may not make. */
public final class MissingGrant implements ErrorKind {

    private static final Pattern GRANT = Pattern.compile("(?s)necessary to have (?:the )?grant (.*?)(?:\\. |\\.?$)");

    @Override
    public Optional<String> explain(FailedQuery failed) {
        return failed.error()
                .find(GRANT)
                .filter(grant -> failed.error().is(ErrorCodes.ACCESS_DENIED))
                .map(grant -> "The login lacks the grant " + NoteText.brief(grant, 300)
                        + ". Use what system.tables and system.columns list, or ask for the grant.");
    }
}
