package io.clickhousex.sql.rules;

import io.clickhousex.core.MessageTerm;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.TokenKind;
import io.clickhousex.sql.lex.Tokens;
import io.clickhousex.sql.settings.AllowedSetting;
import java.util.regex.Pattern;

/** The SETTINGS clause that an embedded profile admits: how to parse a file, and nothing else. */
public final class FormatSettings {
    /** The one setting beside the format options that a statement may give. */
    public static final String PARTITIONS = "use_hive_partitioning";

    private static final Pattern FORMAT_OPTION = Pattern.compile("(input_)?format_[a-z0-9_]++|" + PARTITIONS);

    /** They name a file or a URL, run SQL from the data, or change how results reach us. */
    private static final Pattern REFUSED = Pattern.compile(
            "format_(schema|template|display_secrets|tsv_null_representation).*|input_format_values_.*|.*(path|_file|_url|_uri|_dir)|.*_registry_.*");

    private FormatSettings() {}

    /** Takes the index of the word SETTINGS. */
    static void check(Tokens tokens, int clause, boolean takesQuerySettings) {
        int at = clause;
        do {
            String name = tokens.text(at + 1);
            if (!FORMAT_OPTION.matcher(name).matches() || REFUSED.matcher(name).matches()) {
                throw new UserException(words -> "The setting " + SqlQuoting.excerpt(name)
                        + " is refused: SETTINGS takes only format_* and"
                        + " input_format_* options that name no file or URL"
                        + (takesQuerySettings ? " and, at the end of the whole query, " + AllowedSetting.listed() : "")
                        + ". " + words.term(MessageTerm.REMOVE_OTHER_SETTING) + ".");
            }
            if (!tokens.is(at + 2, '=')
                    || !isValue(tokens, at + 3)
                    || tokens.is(at + 4, '(')
                    || tokens.is(at + 4, '.')) {
                throw new UserException("The setting " + SqlQuoting.excerpt(name)
                        + " needs a plain value, as in format_csv_delimiter = ';'.");
            }
            at += 4;
        } while (tokens.is(at, ','));
        if (tokens.kind(at) != TokenKind.END && tokens.kind(at) != TokenKind.WORD && !tokens.is(at, ')')) {
            throw new UserException("The SETTINGS clause is not name = value, name = value. Mend it.");
        }
    }

    private static boolean isValue(Tokens tokens, int at) {
        return switch (tokens.kind(at)) {
            case STRING, NUMBER, TYPED_PLACEHOLDER -> true;
            default -> tokens.is(at, "true") || tokens.is(at, "false");
        };
    }
}
