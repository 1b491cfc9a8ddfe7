package io.clickhousex.advice.errors.text;

import io.clickhousex.sql.lex.TokenKind;
import io.clickhousex.sql.lex.Tokens;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A {@code $name} in a {@link RewriteRule}. The name, without a closing digit, says what may stand there. */
record PatternHole(String name) {
    /** These end an argument, so that {@code f($a)} does not swallow an ORDER BY. */
    private static final Pattern AFTER_ARGUMENT =
            Pattern.compile("SELECT|FROM|AS|ORDER|LIMIT|SEPARATOR|IGNORE|RESPECT|DISTINCT|ASC|DESC");

    private String kind() {
        return name.replaceFirst("\\d$", "");
    }

    /** Whether the SQL that stands here goes into the mend as it is. */
    boolean isExpression() {
        return kind().matches(".|left|right|list|time");
    }

    /** Where the hole may end, if it starts at this token. */
    IntStream ends(SqlText sql, int from, boolean inBrackets) {
        Tokens tokens = sql.tokens();
        return switch (kind()) {
            case "text", "raw", "pg", "strftime", "path", "offset" ->
                IntStream.of(from + 1).filter(end -> tokens.kind(from) == TokenKind.STRING);
            case "number" ->
                IntStream.of(tokens.is(from, '-') ? from + 2 : from + 1)
                        .filter(end -> tokens.kind(end - 1) == TokenKind.NUMBER);
            case "name" -> IntStream.of(from + 1).filter(end -> sql.isName(from));
            case "unit" -> IntStream.of(from + 1).filter(end -> isUnit(sql, from));
            case "step" -> TimeStep.at(sql, from).stream().mapToInt(TimeStep::end);
            case "left" ->
                sql.at(from - 1).matches("[-+*/%|]")
                        ? IntStream.empty()
                        : IntStream.of(sql.sideEnd(from)).filter(end -> end > 0);
            case "right" -> IntStream.of(sql.sideEnd(from)).filter(end -> end > 0);
            // A string that is no date is more likely the unit of ClickHouse's own call.
            case "time" ->
                sql.at(from).matches("(?s)'\\D.*")
                        ? IntStream.empty()
                        : new PatternHole("a").ends(sql, from, inBrackets);
            default ->
                inBrackets
                        ? IntStream.iterate(from, at -> continuesArgument(tokens, at), tokens::after)
                                .map(tokens::after)
                        : operandEnds(sql, from);
        };
    }

    /** A subscript may belong to the pattern, so the hole may end before any. */
    private static IntStream operandEnds(SqlText sql, int from) {
        int last = sql.operandEnd(from);
        return IntStream.iterate(from, at -> at < last, sql.tokens()::after)
                .map(sql.tokens()::after)
                .filter(end -> end == last || sql.tokens().is(end, '['));
    }

    private boolean continuesArgument(Tokens tokens, int at) {
        return at < tokens.size()
                && !tokens.is(at, ')')
                && !tokens.is(at, ']')
                && (!tokens.is(at, ',') || kind().equals("list"))
                && !AFTER_ARGUMENT.matcher(tokens.keyword(at)).matches();
    }

    private static boolean isUnit(SqlText sql, int at) {
        return sql.at(at).matches("(?i)'? ?(" + TimeStep.UNITS + "|m(illi|icro)second)s?'?|mins|secs");
    }

    /** What the tokens become in the mend. Empty if they have no equal in ClickHouse. */
    Optional<String> value(SqlText sql, int from, int to) {
        String written = sql.between(from, to);
        String content = written.replaceAll("^'|'$", "");
        return switch (kind()) {
            case "raw" -> Optional.of(written.replace("\\", "\\\\"));
            case "pg" -> DatePatterns.ofPostgres(content).map(pattern -> "'" + pattern + "'");
            case "strftime" -> DatePatterns.ofStrftime(content).map(pattern -> "'" + pattern + "'");
            case "path" ->
                JsonPaths.keys(sql.tokens().value(from))
                        .filter(keys -> !keys.isEmpty())
                        .map(keys -> String.join(", ", keys));
            case "unit" ->
                Optional.of(SqlText.plain(content)
                        .strip()
                        .replace("mins", "minute")
                        .replace("secs", "second")
                        .replaceFirst("s$", ""));
            case "offset" ->
                Optional.of(content)
                        .filter(zone -> zone.matches("[-+](0\\d|1[0-4]):[0-5]\\d"))
                        .map(zone -> String.valueOf(ZoneOffset.of(zone).getTotalSeconds() / 60));
            // Other databases take a string for a time, and most of ClickHouse's functions do not.
            case "time" ->
                Optional.of(
                        to == from + 1 && sql.tokens().kind(from) == TokenKind.STRING
                                ? (content.contains(":") ? "toDateTime(" : "toDate(") + written + ")"
                                : written);
            default -> Optional.of(written);
        };
    }
}
