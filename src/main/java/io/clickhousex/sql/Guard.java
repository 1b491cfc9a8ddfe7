package io.clickhousex.sql;

import io.clickhousex.core.UserException;
import io.clickhousex.sql.bind.ParameterBinder;
import io.clickhousex.sql.bind.SizeLimit;
import io.clickhousex.sql.files.ExternalSourceRule;
import io.clickhousex.sql.lex.FormatClause;
import io.clickhousex.sql.lex.InsertHead;
import io.clickhousex.sql.lex.Lexer;
import io.clickhousex.sql.lex.TablePositions;
import io.clickhousex.sql.lex.Tokens;
import io.clickhousex.sql.rules.ClosingSettings;
import io.clickhousex.sql.rules.DestructiveRule;
import io.clickhousex.sql.rules.GuardContext;
import io.clickhousex.sql.rules.OneStatementRule;
import io.clickhousex.sql.rules.PathRule;
import io.clickhousex.sql.rules.QuerySizeRule;
import io.clickhousex.sql.rules.ReadKind;
import io.clickhousex.sql.rules.ReadKindRule;
import io.clickhousex.sql.rules.ScalarFunctionRule;
import io.clickhousex.sql.rules.SettingsRule;
import io.clickhousex.sql.rules.ShowPatternRule;
import io.clickhousex.sql.rules.SqlInStringRule;
import io.clickhousex.sql.rules.TableFunctionRule;
import java.util.BitSet;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The only way from text to a {@link Statement}. Each method throws {@link UserException} for text that it does not admit. */
public final class Guard {
    private Guard() {}

    /** A select, SHOW, DESCRIBE, EXISTS, or EXPLAIN of a select, that stays inside the database or the profile's reach. */
    public static ReadStatement read(
            String sql, Map<String, ? extends @Nullable Object> parameters, GuardContext context) {
        return read(sql, parameters, context, context.takesQuerySettings());
    }

    private static ReadStatement read(
            String sql,
            Map<String, ? extends @Nullable Object> parameters,
            GuardContext context,
            boolean takesSettings) {
        SizeLimit.READ.check(sql);
        ReadKindRule.checkOpening(sql);
        ParameterBinder binder = new ParameterBinder(parameters, SizeLimit.READ);
        String expanded = binder.expand(sql);
        QuerySizeRule.check(expanded, context::maxQueryBytes);
        String whole = OneStatementRule.apply(expanded);
        Tokens unbound = Tokens.of(whole, Map.of());
        ReadKind kind = ReadKindRule.check(unbound);
        String text = FormatClause.drop(whole, unbound, true);
        boolean formatDropped = text.length() < whole.length();
        Map<String, String> bound = binder.typed(text, false);
        ClosingSettings closing =
                takesSettings ? ClosingSettings.take(text, bound) : new ClosingSettings(text, Map.of());
        if (!closing.settings().isEmpty()) {
            text = closing.text();
            bound = binder.typed(text, false);
        }
        ExternalSourceRule sources = context.embedded().isPresent()
                ? new ExternalSourceRule(context.embedded().get())
                : null;
        if (sources != null) {
            text = sources.rewrite(text, bound);
        }

        // The rules judge the very text and values that are sent.
        Tokens tokens = Tokens.of(text, bound);
        BitSet tables = TablePositions.in(tokens);
        BitSet admitted = sources == null ? new BitSet() : sources.admitted(tokens, tables);
        SettingsRule.check(tokens, sources != null, takesSettings);
        ShowPatternRule.check(tokens);
        ScalarFunctionRule.check(tokens, admitted);
        SqlInStringRule.check(tokens, tables);
        PathRule.check(tokens, tables);
        TableFunctionRule.check(tokens, tables, admitted, context);
        return new ReadStatement(text, bound, kind, formatDropped, closing.settings());
    }

    /** As {@link #read}, for selects only. */
    public static ReadStatement select(
            String sql, Map<String, ? extends @Nullable Object> parameters, GuardContext context) {
        return requireSelect(read(sql, parameters, context));
    }

    private static ReadStatement requireSelect(ReadStatement statement) {
        if (statement.kind() != ReadKind.SELECT) {
            throw new UserException(
                    statement.kind() + " is refused: this tool takes only a select. Send the SELECT itself.");
        }
        return statement;
    }

    /** A select of ours that is made from a caller's, such as a probe, and is sent in the same way. It has the caller's settings and may give none of its own. */
    public static ReadStatement beside(ReadStatement asked, String sql, GuardContext context) {
        ReadStatement admitted = requireSelect(read(sql, Map.of(), context, false));
        return asked.select(admitted.text());
    }

    /** A select of ours that holds the text of a caller's, so its placeholders take the caller's values again. */
    public static ReadStatement around(
            ReadStatement asked, String sql, Map<String, ? extends @Nullable Object> parameters, GuardContext context) {
        ReadStatement admitted = requireSelect(read(sql, parameters, context, false));
        return asked.select(admitted.text(), admitted.parameters());
    }

    /** One of our own catalogue queries, under the same rules. */
    public static ReadStatement internal(String constantSql, Map<String, ?> parameters) {
        return read(constantSql, parameters, GuardContext.NONE);
    }

    /** Any one statement. The data of an INSERT in a format other than Values is left as it is. */
    public static WriteStatement write(String sql, Map<String, ? extends @Nullable Object> parameters) {
        return write(sql, parameters, GuardContext.NONE::maxQueryBytes);
    }

    /** The same, for a login with this {@code max_query_size}, which is asked for only if the text is long. */
    public static WriteStatement write(
            String sql, Map<String, ? extends @Nullable Object> parameters, LongSupplier maxQueryBytes) {
        SizeLimit.WRITE.check(sql);
        QuerySizeRule.check(sql, maxQueryBytes);
        InsertHead insert = new InsertHead();
        Tokens head = Tokens.until(sql, Map.of(), insert);
        int dataStart = insert.data() == InsertHead.Data.RAW ? head.end(head.size() - 1) : sql.length();
        Optional<String> destructive = DestructiveRule.find(head);
        if (insert.data() != InsertHead.Data.NONE
                && destructive.isEmpty()
                && opensWithParallel(sql.substring(head.end(head.size() - 1)))) {
            destructive = Optional.of("PARALLEL WITH");
        }

        ParameterBinder binder = new ParameterBinder(parameters, SizeLimit.WRITE);
        String expanded = binder.expand(sql.substring(0, dataStart));
        if (expanded.length() > dataStart) {
            QuerySizeRule.check(expanded, maxQueryBytes);
        }
        String text = OneStatementRule.apply(expanded);
        if (!insert.isInsert()) {
            text = FormatClause.drop(text, Tokens.of(text, Map.of()), false);
        }
        Map<String, String> bound = binder.typed(text, definesView(head));
        text += sql.substring(dataStart);
        SizeLimit.WRITE.check(text);
        return new WriteStatement(text, bound, destructive);
    }

    /** The engine looks for a further statement before it takes the rest as data. */
    private static boolean opensWithParallel(String data) {
        try {
            Lexer lexer = new Lexer(data);
            return Stream.of("PARALLEL", "WITH")
                    .allMatch(word -> lexer.next()
                            && data.substring(lexer.start(), lexer.end()).equalsIgnoreCase(word));
        } catch (UserException notSql) {
            return false;
        }
    }

    private static boolean definesView(Tokens tokens) {
        return (tokens.is(0, "CREATE") || tokens.is(0, "ATTACH"))
                && IntStream.range(1, 5).anyMatch(i -> tokens.is(i, "VIEW"));
    }
}
