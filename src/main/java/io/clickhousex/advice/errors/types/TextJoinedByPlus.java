package io.clickhousex.advice.errors.types;

import static java.util.stream.Collectors.joining;

import io.clickhousex.advice.errors.failed.ColumnTypes;
import io.clickhousex.advice.errors.failed.ErrorKind;
import io.clickhousex.advice.errors.failed.FailedQuery;
import io.clickhousex.advice.errors.failed.ServerError;
import io.clickhousex.advice.errors.text.Replacement;
import io.clickhousex.advice.errors.text.SqlText;
import io.clickhousex.sql.lex.TokenKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Strings that are joined with +. The mend takes the whole chain, since a part of it would fail again. */
public final class TextJoinedByPlus implements ErrorKind {
    private static final int MAX_MENDS = 3;
    private static final int MAX_CHAIN_CHARS = 200;

    @Override
    public Optional<String> explain(FailedQuery failed) {
        ServerError error = failed.error();
        if (!error.isWrongValue()
                || !error.function().equals("plus")
                || !error.cause().contains("String")) {
            return Optional.empty();
        }
        SqlText sql = failed.sql();
        List<List<Integer>> chains = new ArrayList<>();
        for (int at = 0; at < sql.tokens().size(); at++) {
            List<Integer> starts = operandStarts(sql, at);
            if (starts.size() > 2 && joinsText(failed, starts)) {
                chains.add(starts);
                at = starts.get(starts.size() - 1) - 1;
            }
        }
        if (chains.isEmpty() && !error.cause().matches(".*String.* and .*String.*")) {
            return Optional.empty();
        }
        return Optional.of("+ adds only numbers. "
                + chains.stream()
                        .flatMap(starts -> mend(sql, starts).stream())
                        .map(Replacement::toString)
                        .distinct()
                        .limit(MAX_MENDS)
                        .reduce((some, more) -> some + " " + more)
                        .orElse("Join text with || in place of each +.")
                + " To add numbers held as text, use toFloat64OrNull on each.");
    }

    /** The first token of each operand of a chain that starts here, and one that would follow the last. */
    private static List<Integer> operandStarts(SqlText sql, int from) {
        List<Integer> starts = new ArrayList<>(List.of(from));
        boolean goesOn = !sql.at(from - 1).matches("[-+*/%.:]") && !sql.isCall(from - 1);
        for (int end = sql.operandEnd(from); goesOn && end > 0; end = sql.operandEnd(end + 1)) {
            starts.add(end + 1);
            goesOn = sql.tokens().is(end, '+');
        }
        return starts;
    }

    /** Text plus a number is more likely a sum, unless a literal says otherwise. */
    private static boolean joinsText(FailedQuery failed, List<Integer> starts) {
        List<String> types = IntStream.range(1, starts.size())
                .mapToObj(i -> ColumnTypes.bare(failed.columns().typeOf(starts.get(i - 1), starts.get(i) - 1)))
                .toList();
        boolean literal = starts.stream()
                .limit(types.size())
                .anyMatch(at -> failed.sql().tokens().kind(at) == TokenKind.STRING);
        return literal || types.stream().allMatch(type -> type.matches("String|FixedString.*"));
    }

    private static Optional<Replacement> mend(SqlText sql, List<Integer> starts) {
        int end = starts.get(starts.size() - 1) - 1;
        String chain = sql.between(starts.get(0), end);
        return chain.length() > MAX_CHAIN_CHARS || sql.at(end).matches("[-+*/%]")
                ? Optional.empty()
                : Optional.of(new Replacement(
                        chain,
                        IntStream.range(1, starts.size())
                                .mapToObj(i -> sql.between(starts.get(i - 1), starts.get(i) - 1))
                                .collect(joining(", ", "concat(", ")"))));
    }
}
