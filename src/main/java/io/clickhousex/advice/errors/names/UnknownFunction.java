package io.clickhousex.advice.errors.names;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.errors.failed.ErrorKind;
import io.clickhousex.advice.errors.failed.FailedQuery;
import io.clickhousex.advice.errors.failed.ServerError;
import io.clickhousex.advice.errors.text.Replacement;
import io.clickhousex.advice.errors.text.SqlText;
import io.clickhousex.sql.lex.SqlQuoting;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A function that ClickHouse spells otherwise. The server's own guesses go by letters alone, so few are passed on. */
public final class UnknownFunction implements ErrorKind {

    private static final Pattern HINT = Pattern.compile("Maybe you meant:? \\[([^\\]]{1,200})]");
    private static final Pattern WORDS = Pattern.compile("_|(?<=[a-z])(?=[A-Z])");

    @Override
    public Optional<String> explain(FailedQuery failed) {
        ServerError error = failed.error();
        if (!error.isUnknownFunction() || error.name().isEmpty()) {
            return Optional.empty();
        }
        String name = NoteText.brief(error.name());
        String plain = SqlText.plain(name);
        List<String> guesses =
                List.of(error.find(HINT).orElse("").replace("'", "").split(", ?", -1));
        return Optional.of("ClickHouse has no function " + name + ". "
                + failed.functions()
                        .spelling(name)
                        .filter(own -> !own.equals(name))
                        .or(() -> guesses.stream()
                                .filter(guess ->
                                        SqlText.plain(guess).equals(plain) || isSlip(plain, SqlText.plain(guess)))
                                .findFirst())
                        .map(own -> new Replacement(
                                        name,
                                        own,
                                        failed.functions()
                                                .syntax(own)
                                                .map(syntax -> "Syntax: " + syntax + ".")
                                                .orElse(""))
                                .toString())
                        .orElseGet(() -> search(name)));
    }

    /** A doubled letter, or two that changed places. Any other difference may be one of meaning. */
    private static boolean isSlip(String typed, String guess) {
        return typed.replaceAll("([a-z])\\1", "$1").equals(guess.replaceAll("([a-z])\\1", "$1"))
                || IntStream.range(1, typed.length())
                        .anyMatch(at -> guess.equals(typed.substring(0, at - 1)
                                + typed.charAt(at)
                                + typed.charAt(at - 1)
                                + typed.substring(at + 1)));
    }

    private static String search(String name) {
        String word = WORDS.splitAsStream(name)
                .max(Comparator.comparingInt(String::length))
                .orElse("");
        return "Look for its meaning: SELECT name, syntax FROM system.functions WHERE description ILIKE "
                + SqlQuoting.literal("%" + SqlText.plain(word) + "%") + " LIMIT 20";
    }
}
