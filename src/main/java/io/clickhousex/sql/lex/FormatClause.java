package io.clickhousex.sql.lex;

import io.clickhousex.core.UserException;
import java.util.Set;
import java.util.regex.Pattern;

/** Drops the FORMAT clause that closes a statement, because the gateway chooses the format. */
public final class FormatClause {
    private static final Pattern KNOWN = Pattern.compile(
            "(?i)(Arrow|Avro|BSON|CapnProto|CSV|CustomSeparated|JSON|LineAsString|Markdown|MD|MsgPack|Native|NDJSON|Npy|Null|ORC|Parquet|Pretty"
                    + "|Protobuf|Raw|Regexp|RowBinary|SQLInsert|TabSeparated|Template|TSKV|TSV|Values|Vertical|XML)\\w*");
    private static final Set<String> BEFORE_A_NAME = KeywordSet.of("""
            AS COLUMN EXISTS FROM INDEX JOIN SELECT TABLE DISTINCT
            """);

    private FormatClause() {}

    /** In a select the clause's place gives it away. Elsewhere its name must too: think of ADD COLUMN format String. */
    public static String drop(String sql, Tokens tokens, boolean read) {
        for (int i = 1; i < tokens.size(); i = tokens.after(i)) {
            boolean last = i + 2 == tokens.size();
            if (!tokens.keyword(i).equals("FORMAT") || !(last || tokens.is(i + 2, "SETTINGS"))) {
                continue;
            }
            if (isClause(tokens, i) || (read && tokens.isName(i + 1) && OperandBoundaries.endsOperand(tokens, i - 1))) {
                if (isClause(tokens, i - 2)) {
                    throw new UserException("There is more than one FORMAT clause. Remove them.");
                }
                return sql.substring(0, tokens.end(i - 1)) + (last ? "" : " " + sql.substring(tokens.start(i + 2)));
            }
        }
        return sql;
    }

    /** Whether FORMAT and the name of a known format stand here, and not a column called format with an alias. */
    static boolean isClause(Tokens tokens, int index) {
        return tokens.keyword(index).equals("FORMAT")
                && tokens.isName(index + 1)
                && KNOWN.matcher(tokens.value(index + 1)).matches()
                && (OperandBoundaries.endsOperand(tokens, index - 1) || tokens.kind(index - 1) == TokenKind.WORD)
                && !BEFORE_A_NAME.contains(tokens.keyword(index - 1));
    }
}
