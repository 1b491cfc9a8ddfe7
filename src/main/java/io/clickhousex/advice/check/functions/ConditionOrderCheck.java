package io.clickhousex.advice.check.functions;

import io.clickhousex.advice.check.CallCheck;
import io.clickhousex.advice.check.CheckedQuery;
import io.clickhousex.advice.check.Mend;
import io.clickhousex.advice.check.Note;
import io.clickhousex.advice.model.Expression;
import io.clickhousex.advice.model.FunctionCall;
import io.clickhousex.advice.model.Select;
import io.clickhousex.sql.lex.Tokens;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** An aggregate that ends in If takes its condition last. With the condition first and a constant last, it takes every row. */
public final class ConditionOrderCheck implements CallCheck {
    private static final String CONDITION =
            "(not)?(equals|in|i?like|empty)|(less|greater)(OrEquals)?|and|or|not|is(Not)?Null|has.*|match|(starts|ends)With|mapContains.*";

    @Override
    public String subject() {
        return "conditions of aggregates";
    }

    @Override
    public boolean suspects(CheckedQuery query) {
        return query.words().has("\\w+if \\(")
                && query.reached().texts().stream()
                        .anyMatch(tokens -> IntStream.range(0, tokens.size()).anyMatch(i -> isSuspect(tokens, i)));
    }

    private static boolean isSuspect(Tokens tokens, int name) {
        if (!tokens.keyword(name).matches("(?!NULLIF|MULTIIF)\\w+IF") || !tokens.is(name + 1, '(')) {
            return false;
        }
        List<Integer> items = tokens.items(name + 1);
        return items.size() == 2
                && (tokens.is(name, "countIf") || tokens.lastPart(items.get(1)) + 1 == tokens.partner(name + 1));
    }

    @Override
    public Optional<Note> inspect(CheckedQuery query, Select select, FunctionCall call) {
        Expression last = call.condition().orElse(null);
        if (last == null
                || call.arguments().size() != 2
                || !query.tree().origin(call.argument(0)).calls(CONDITION)
                || query.tree().origin(last).calls(CONDITION)
                || last.type().is("Bool")) {
            return Optional.empty();
        }
        FunctionCall meant =
                call.withArguments(call.calls("countIf") ? List.of(call.argument(0)) : List.of(last, call.argument(0)));
        String cause = call.function() + " takes its condition last, so here the condition is " + last.shown();
        return new Mend(select, call, meant)
                .measure(query)
                .map(effect ->
                        effect.note(cause + ".", cause + ", which may not be meant.", "Write " + meant.shown() + "."));
    }
}
