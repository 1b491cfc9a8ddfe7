package io.clickhousex.advice.errors.clauses;

import static java.util.stream.Collectors.joining;

import io.clickhousex.advice.errors.failed.ErrorKind;
import io.clickhousex.advice.errors.failed.FailedQuery;
import io.clickhousex.advice.errors.text.Replacement;
import io.clickhousex.advice.errors.text.RewriteRule;
import io.clickhousex.advice.errors.text.RuleMatch;
import io.clickhousex.advice.errors.text.SqlText;
import java.util.List;
import java.util.Optional;

/** A table's alias that stands after FINAL or SAMPLE. */
public final class AliasAfterFinal implements ErrorKind {
    private static final RewriteRule LATE = RewriteRule.of("{FINAL|FINAL SAMPLE $right|SAMPLE $right} {AS|} $name =>");

    @Override
    public Optional<String> explain(FailedQuery failed) {
        int fault = failed.syntaxFault();
        List<RuleMatch> late = fault < 0
                ? List.of()
                : LATE.matches(failed.sql()).stream()
                        .filter(AliasAfterFinal::isAlias)
                        .toList();
        return late.stream().anyMatch(match -> match.from() <= fault && fault <= match.to())
                ? Optional.of("A table's alias goes before FINAL and SAMPLE. "
                        + late.stream()
                                .map(match -> mend(match).toString())
                                .distinct()
                                .limit(4)
                                .collect(joining(" ")))
                : Optional.empty();
    }

    /** Neither a table that is called final, nor a misspelt clause. */
    private static boolean isAlias(RuleMatch match) {
        SqlText sql = match.sql();
        return (sql.isName(match.from() - 1) || sql.tokens().is(match.from() - 1, ')'))
                && !sql.isName(match.to())
                && sql.at(match.to()).matches("(?i)[,)]?|(?!BY)[a-z]+");
    }

    private static Replacement mend(RuleMatch match) {
        SqlText sql = match.sql();
        int name = match.from("name");
        return new Replacement(
                sql.between(match.from(), match.to()),
                "AS " + sql.at(name) + " "
                        + sql.between(match.from(), sql.tokens().is(name - 1, "AS") ? name - 1 : name));
    }
}
