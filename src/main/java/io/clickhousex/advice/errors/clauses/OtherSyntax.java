package io.clickhousex.advice.errors.clauses;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.errors.failed.ErrorKind;
import io.clickhousex.advice.errors.failed.FailedQuery;
import io.clickhousex.advice.errors.failed.ServerError;
import java.util.Optional;

/** Any other syntax error. The list of what could have come next helps only while it is short. */
public final class OtherSyntax implements ErrorKind {

    private static final int MAX_EXPECTED = 8;

    @Override
    public Optional<String> explain(FailedQuery failed) {
        String text = failed.error().text();
        int list = text.lastIndexOf(". Expected one of: ");
        if (!failed.error().is(ServerError.SYNTAX_ERROR) || list < 0) {
            return Optional.empty();
        }
        String expected = text.substring(list + 2).replaceFirst(" \\([A-Z_]+\\)\\.?$", "");
        return Optional.of(NoteText.brief(text.substring(0, list).replaceFirst(": $", ""), 160) + ". "
                + (expected.split(", ", -1).length <= MAX_EXPECTED ? expected : "Mend the SQL there or just before."));
    }
}
