package io.clickhousex.advice.errors.types;

import io.clickhousex.advice.errors.failed.ColumnTypes;
import io.clickhousex.advice.errors.failed.ErrorKind;
import io.clickhousex.advice.errors.failed.FailedQuery;
import io.clickhousex.advice.errors.failed.ServerError;
import io.clickhousex.advice.errors.text.Replacement;
import io.clickhousex.advice.errors.text.RewriteRule;
import io.clickhousex.advice.errors.text.RuleMatch;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Two columns or branches that must share a type and cannot. */
public final class MixedTypes implements ErrorKind {

    private static final RewriteRule EQUALITY = RewriteRule.of("$x = $y =>");
    private static final Pattern SIGNED_AND_UNSIGNED =
            Pattern.compile("(?:types|type for) (?:UInt64(?:,| and) (Int\\d+)|(Int\\d+)(?:,| and) UInt64)\\b");

    @Override
    public Optional<String> explain(FailedQuery failed) {
        ServerError error = failed.error();
        if (!error.is(ServerError.NO_COMMON_TYPE) && !error.cause().startsWith("Can't infer common type")) {
            return Optional.empty();
        }
        Matcher signs = SIGNED_AND_UNSIGNED.matcher(error.cause().replaceAll("Nullable\\(|LowCardinality\\(|\\)", ""));
        if (signs.find()) {
            // A file's numbers are signed and a table's ids mostly not, and toFloat64 would round them.
            return Optional.of(error.cause().replaceFirst(" because .*", ".") + " Convert the "
                    + Objects.requireNonNullElse(signs.group(1), signs.group(2))
                    + " side with toUInt64, or with toInt128 if it may be negative.");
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
