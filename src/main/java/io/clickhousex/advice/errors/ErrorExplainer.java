package io.clickhousex.advice.errors;

import static java.util.stream.Collectors.joining;

import io.clickhousex.advice.BestEffort;
import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.errors.clauses.AliasAfterFinal;
import io.clickhousex.advice.errors.clauses.AliasHidesColumn;
import io.clickhousex.advice.errors.clauses.ClauseOrder;
import io.clickhousex.advice.errors.clauses.DanglingWord;
import io.clickhousex.advice.errors.clauses.MisplacedAggregate;
import io.clickhousex.advice.errors.clauses.OtherSyntax;
import io.clickhousex.advice.errors.dialect.ForeignSql;
import io.clickhousex.advice.errors.dialect.IntervalFrame;
import io.clickhousex.advice.errors.dialect.JsonOperator;
import io.clickhousex.advice.errors.failed.ErrorKind;
import io.clickhousex.advice.errors.failed.FailedQuery;
import io.clickhousex.advice.errors.failed.ServerError;
import io.clickhousex.advice.errors.names.BrokenView;
import io.clickhousex.advice.errors.names.UnknownColumn;
import io.clickhousex.advice.errors.names.UnknownFunction;
import io.clickhousex.advice.errors.names.UnknownTable;
import io.clickhousex.advice.errors.names.UnselectedColumn;
import io.clickhousex.advice.errors.names.WrongQualifier;
import io.clickhousex.advice.errors.text.SqlText;
import io.clickhousex.advice.errors.types.ArrayAsValue;
import io.clickhousex.advice.errors.types.ConditionNotLast;
import io.clickhousex.advice.errors.types.MixedTypes;
import io.clickhousex.advice.errors.types.TextAsOtherType;
import io.clickhousex.advice.errors.types.TextJoinedByPlus;
import io.clickhousex.advice.errors.types.TimeArithmetic;
import io.clickhousex.advice.errors.types.TimeLiteral;
import io.clickhousex.advice.errors.types.UnmergedState;
import io.clickhousex.advice.errors.types.ValueAsText;
import io.clickhousex.advice.errors.types.WrongCall;
import io.clickhousex.catalog.Catalog;
import io.clickhousex.catalog.files.FileNotes;
import io.clickhousex.clickhouse.transport.ErrorCodes;
import io.clickhousex.clickhouse.transport.QueryFailure;
import io.clickhousex.cluster.ClusterErrors;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.ReadStatement;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.Tokens;
import io.clickhousex.sql.lex.UnknownWord;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Cuts an error to its cause, and adds the mend. It never runs a mended query. */
public record ErrorExplainer(Catalog catalog) {
    /** The first that knows the error words it, so the narrow kinds come before the wide ones. */
    private static final List<ErrorKind> KINDS = List.of(
            new MemoryLimit(),
            new MissingGrant(),
            failed -> new ClusterErrors(failed.catalog().call())
                    .explain(failed.error().code(), failed.error().text()),
            new ShardFaults(),
            new JsonOperator(),
            new IntervalFrame(),
            new ForeignSql(),
            new BrokenView(),
            new WrongQualifier(),
            new UnselectedColumn(),
            new UnknownColumn(),
            new UnknownTable(),
            new UnknownFunction(),
            new AliasHidesColumn(),
            new MisplacedAggregate(),
            new AliasAfterFinal(),
            new DanglingWord(),
            new ClauseOrder(),
            new FixedAdvice(),
            new OtherSyntax(),
            new UnmergedState(),
            new ConditionNotLast(),
            new ArrayAsValue(),
            new ValueAsText(),
            new TimeLiteral(),
            new TimeArithmetic(),
            new TextJoinedByPlus(),
            new TextAsOtherType(),
            new MixedTypes(),
            new WrongCall());

    private static final Pattern TAG = Pattern.compile("( \\([A-Z_]+\\))\\.?$");
    private static final Pattern DUMP = Pattern.compile("( [Ii]n scope | while executing (?:function|'FUNCTION))");

    /** The search for a mend grows faster than the text, so a longer query is explained without its text. */
    private static final int MAX_TOKENS = 5_000;

    /** The failure in better words, or else as it is. */
    public UserException explain(ReadStatement statement, QueryFailure failure) {
        UserException worded = reword(statement, failure);
        if (failure.code() != ErrorCodes.UNKNOWN_IDENTIFIER
                || statement.inputs().isEmpty()) {
            return worded;
        }
        // The catalogue does not know them.
        return new UserException(statement
                        .inCallersWords(worded.getMessage())
                        .replace(" system.columns lists the columns.", "")
                + statement.inputs().stream()
                        .map(input -> " " + input.label() + " has "
                                + NoteText.brief(
                                        input.columns().keySet().stream()
                                                .map(SqlQuoting::name)
                                                .collect(joining(", ")),
                                        400)
                                + ".")
                        .distinct()
                        .collect(joining()));
    }

    private UserException reword(ReadStatement statement, QueryFailure failure) {
        ServerError error = new ServerError(failure.code(), failure.serverText(), "");
        UserException worded = reword(
                        error,
                        statement.parameters(),
                        () -> new SqlText(statement.text(), Tokens.of(statement.text(), statement.parameters())))
                .or(() -> error.find(DUMP)
                        .filter(dump -> TAG.matcher(failure.getMessage()).find())
                        .map(dump -> error.cause()))
                .map(words -> new UserException(words + error.find(TAG).orElse("")))
                .orElse(failure);
        return catalog.call().profile().isEmbedded()
                ? BestEffort.quietly(() ->
                                Optional.of(FileNotes.explain(catalog.call(), statement, failure, worded.getMessage())))
                        .map(UserException::new)
                        .orElse(worded)
                : worded;
    }

    /** The guard's refusal with a mend, if it is of another database's SQL. */
    public UserException explain(String sql, UnknownWord refusal) {
        return reword(
                        new ServerError(ServerError.REFUSED, refusal.getMessage(), refusal.word()),
                        Map.of(),
                        () -> SqlText.ofRefused(sql))
                .map(UserException::new)
                .orElse(refusal);
    }

    private Optional<String> reword(ServerError error, Map<String, String> parameters, Supplier<SqlText> text) {
        SqlText sql = BestEffort.quietly(() -> Optional.of(text.get()))
                .filter(read -> read.tokens().size() <= MAX_TOKENS)
                .orElseGet(() -> SqlText.ofRefused(""));
        FailedQuery failed = new FailedQuery(error, sql, parameters, catalog);
        return KINDS.stream()
                .flatMap(kind -> BestEffort.quietly(() -> kind.explain(failed)).stream())
                .findFirst();
    }
}
