package io.clickhousex.advice.errors.dialect;

import static java.util.stream.Collectors.joining;

import io.clickhousex.advice.errors.dialect.DialectTable.DialectRule;
import io.clickhousex.advice.errors.dialect.DialectTable.Section;
import io.clickhousex.advice.errors.failed.ErrorKind;
import io.clickhousex.advice.errors.failed.FailedQuery;
import io.clickhousex.advice.errors.failed.ServerError;
import io.clickhousex.advice.errors.text.RuleMatch;
import io.clickhousex.advice.errors.text.SqlText;
import io.clickhousex.clickhouse.transport.ErrorCodes;
import io.clickhousex.sql.lex.TablePositions;
import io.clickhousex.sql.lex.Tokens;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** A function, an operator or a type of another database. The others that the query holds are named with it. */
public final class ForeignSql implements ErrorKind {

    private static final int MAX_MENDS = 4;

    private record ForeignPart(RuleMatch match, boolean causedError) {}

    @Override
    public Optional<String> explain(FailedQuery failed) {
        ServerError error = failed.error();
        if (!error.isWrongValue()
                && !error.isUnknownFunction()
                && !error.is(
                        ServerError.REFUSED,
                        ServerError.SYNTAX_ERROR,
                        ServerError.UNKNOWN_TYPE,
                        ErrorCodes.UNKNOWN_IDENTIFIER,
                        ErrorCodes.UNKNOWN_TABLE)) {
            return Optional.empty();
        }
        List<ForeignPart> parts = parts(failed);
        if (parts.stream().noneMatch(ForeignPart::causedError)) {
            return Optional.empty();
        }
        // An outer part comes before those in it, whose text its mend repeats.
        return Optional.of("This is not ClickHouse's SQL. "
                + parts.stream()
                        .sorted(Comparator.comparing(part -> !part.causedError))
                        .map(ForeignPart::match)
                        .limit(MAX_MENDS)
                        .sorted(Comparator.<RuleMatch>comparingInt(RuleMatch::from)
                                .thenComparingInt(match -> -match.to()))
                        .map(match -> match.replacement().toString())
                        .distinct()
                        .collect(joining(" ")));
    }

    /** Where two rules would replace the same token, the earlier in the file wins. */
    private static List<ForeignPart> parts(FailedQuery failed) {
        List<ForeignPart> parts = new ArrayList<>();
        BitSet taken = new BitSet();
        int fault = failed.syntaxFault();
        for (DialectRule entry : DialectTable.RULES) {
            for (RuleMatch match : entry.rule().matches(failed.sql())) {
                if (match.replacedTokens().noneMatch(taken::get)) {
                    judged(failed, entry.section(), match, fault).ifPresent(part -> {
                        match.replacedTokens().forEach(taken::set);
                        parts.add(part);
                    });
                }
            }
        }
        return parts;
    }

    /** Empty if ClickHouse may take the text as it is. */
    private static Optional<ForeignPart> judged(FailedQuery failed, Section section, RuleMatch match, int fault) {
        SqlText sql = failed.sql();
        Tokens tokens = sql.tokens();
        int from = match.from();
        ServerError error = failed.error();
        List<String> names = List.of(error.name().split("\\.", -1));
        boolean named = match.replacedTokens().anyMatch(at -> names.contains(sql.at(at)));
        boolean called = error.isWrongValue()
                && failed.failedCalls().anyMatch(call -> match.replacedTokens().anyMatch(at -> at == call));
        boolean caused = switch (section) {
            case TABLES -> !TablePositions.in(tokens).get(from, match.to()).isEmpty();
            case DIFFERENT -> named || called || fault == match.to();
            // Some syntax errors have no position.
            default ->
                named
                        || called
                        || (from <= fault && fault <= match.to())
                        || (fault < 0 && section == Section.SYNTAX && error.is(ServerError.SYNTAX_ERROR));
        };
        boolean foreign = switch (section) {
            case TABLES, DIFFERENT -> caused;
            case SYNTAX -> true;
            case MISSING ->
                (error.isUnknownFunction() && names.contains(sql.at(from)))
                        || failed.functions().lacks(sql.at(from));
            case TYPES ->
                (tokens.is(from - 1, ':') || (tokens.is(from - 1, "AS") && tokens.is(sql.enclosing(from) - 1, "CAST")))
                        && !sql.at(from).equals(match.rule().mend());
        };
        return foreign ? Optional.of(new ForeignPart(match, caused)) : Optional.empty();
    }
}
