package io.clickhousex.advice.errors.types;

import io.clickhousex.advice.errors.failed.ColumnTypes;
import io.clickhousex.advice.errors.failed.ErrorKind;
import io.clickhousex.advice.errors.failed.FailedQuery;
import io.clickhousex.advice.errors.failed.ServerError;
import io.clickhousex.advice.errors.text.Replacement;
import io.clickhousex.advice.errors.text.RewriteRule;
import io.clickhousex.advice.errors.text.RuleMatch;
import java.util.Optional;

/** Two columns or branches that must share a type and cannot. */
public final class MixedTypes implements ErrorKind {

    private static final RewriteRule EQUALITY = RewriteRule.of("$x = $y =>");

    @Override
    public Optional<String> explain(FailedQuery failed) {
        ServerError error = failed.error();
        if (!error.is(ServerError.NO_COMMON_TYPE) && !error.cause().startsWith("Can't infer common type")) {
            return Optional.empty();
        }
        if (error.cause().matches("(?s).*types (UInt64, Int64|Int64, UInt64)\\b.*")) {
            // A file's numbers are signed and a table's ids mostly not, and toFloat64 would round them.
            return Optional.of(error.cause().replaceFirst(" because .*", ".")
                    + " Convert the Int64 side with toUInt64, or with toInt128 if it may be negative.");
        }
        for (RuleMatch match : EQUALITY.matches(failed.sql())) {
            String left = ColumnTypes.bare(failed.columns().typeOf(match.from("x"), match.to("x")));
            String right = ColumnTypes.bare(failed.columns().typeOf(match.from("y"), match.to("y")));
            String other = left.equals("String") ? right : right.equals("String") ? left : "";
            if (other.matches("U?Int\\d+|UUID") && failed.sql().isName(match.from("y"))) {
                String x = failed.sql().between(match.from("x"), match.to("x"));
                String y = failed.sql().between(match.from("y"), match.to("y"));
                return Optional.of(x + " is " + left + " and " + y + " is " + right
                        + ". If they are the right columns: "
                        + new Replacement(
                                failed.sql().between(match.from(), match.to()),
                                left.equals("String") ? x + " = toString(" + y + ")" : "toString(" + x + ") = " + y));
            }
        }
        return Optional.of(
                error.cause().replaceFirst(" because .*", ".")
                        + " Both sides of a comparison, and all branches of an if, CASE, coalesce or UNION, need one type: convert with toString or toFloat64.");
    }
}
