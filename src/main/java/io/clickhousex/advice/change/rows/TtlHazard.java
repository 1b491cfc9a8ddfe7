package io.clickhousex.advice.change.rows;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.change.ChangeFinding;
import io.clickhousex.advice.change.ChangeHazard;
import io.clickhousex.advice.change.ChangeProbe;
import io.clickhousex.advice.change.TargetRows;
import io.clickhousex.sql.DdlReader;
import io.clickhousex.sql.change.Change;
import io.clickhousex.sql.change.TtlRule;
import io.clickhousex.sql.lex.TokenSpan;
import java.util.List;
import java.util.stream.Stream;

/** The rows, or the values of a column, that a new TTL finds expired already. */
public final class TtlHazard implements ChangeHazard<Change.TtlChange> {

    @Override
    public Class<Change.TtlChange> kind() {
        return Change.TtlChange.class;
    }

    @Override
    public String subject(Change.TtlChange change) {
        return "the rows that the TTL expires";
    }

    @Override
    public boolean couldHarm(Change.TtlChange change) {
        return change.rules().isEmpty()
                || !TtlRule.in(TokenSpan.of(change.rules())).isEmpty();
    }

    @Override
    public Stream<ChangeFinding> inspect(Change.TtlChange change, ChangeProbe probe) {
        String ttl = change.rules().isEmpty()
                ? DdlReader.ttl(probe.table(change.target().table()).ddl())
                : change.rules();
        return Stream.of(false, true)
                .flatMap(rollsUp -> expired(
                        change,
                        probe,
                        TtlRule.in(TokenSpan.of(ttl)).stream()
                                .filter(rule -> rule.rollsUp() == rollsUp)
                                .toList()));
    }

    private static Stream<ChangeFinding> expired(Change.TtlChange change, ChangeProbe probe, List<TtlRule> rules) {
        if (rules.isEmpty()) {
            return Stream.empty();
        }
        TargetRows rows = probe.rows(change.target());
        TargetRows.Matched matched = rows.matching(TtlRule.anyOf(rules));
        if (matched.rows() == 0) {
            return Stream.empty();
        }
        String effect = !change.column().isEmpty()
                ? "resets " + NoteText.identifier(change.column()) + " in"
                : rules.get(0).rollsUp() ? "rolls up" : "deletes";
        return Stream.of(ChangeFinding.harm("The TTL " + effect + " " + rows.share(matched.rows())
                + " at once, as they have expired already. It rewrites "
                + rows.size(matched, change.column().isEmpty() ? List.of() : List.of(change.column())) + "."));
    }
}
