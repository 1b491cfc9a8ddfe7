package io.clickhousex.advice.change;

import io.clickhousex.catalog.CompactText;
import io.clickhousex.clickhouse.transport.QueryFailure;
import io.clickhousex.core.UserException;
import java.util.Locale;

/**
 * One effect of a change, with its figures.
 *
 * @param isHarm whether the change would lose data or break inserts
 */
public record ChangeFinding(String text, boolean isHarm) {
    public static ChangeFinding harm(String text) {
        return new ChangeFinding(text, true);
    }

    public static ChangeFinding note(String text) {
        return new ChangeFinding(text, false);
    }

    public static String figure(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    /** Why a read failed, without the expression that the engine quotes. */
    public static String cause(UserException failure) {
        String text = failure instanceof QueryFailure reported ? reported.serverText() : failure.getMessage();
        return CompactText.prose(
                        text.split(
                                        "\n- |[:.]? ([Ii]n scope|[Ww]hile (executing|converting)) | It was refused| Narrow | Note: | Remove it",
                                        2)[0],
                        220)
                .replaceFirst("\\.$", "");
    }
}
