package io.clickhousex.sql.lex;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A stretch of SQL that the engine has formatted, to be cut at its keywords. The engine writes those in capitals, so a
 * phrase such as {@code ORDER BY} is matched exactly, and only outside brackets.
 */
public record TokenSpan(Tokens tokens, int from, int to) {
    public static TokenSpan of(String sql) {
        Tokens tokens = Tokens.of(sql, Map.of());
        return new TokenSpan(tokens, 0, tokens.size());
    }

    public boolean isEmpty() {
        return from >= to;
    }

    public String text() {
        return tokens.between(from, to);
    }

    /** The first token, unquoted. */
    public String first() {
        return isEmpty() ? "" : tokens.value(from);
    }

    public boolean startsWith(String... phrases) {
        return standsAt(from, phrases);
    }

    public boolean has(String... phrases) {
        return find(phrases) < to;
    }

    /** Up to the first of the phrases, or all. */
    public TokenSpan before(String... phrases) {
        return new TokenSpan(tokens, from, find(phrases));
    }

    /** What follows the phrase. Empty without it. */
    public TokenSpan after(String phrase) {
        return new TokenSpan(tokens, find(phrase), to).skipping(phrase);
    }

    /** Without those of the phrases that open it, in this order. */
    public TokenSpan skipping(String... phrases) {
        TokenSpan rest = this;
        for (String phrase : phrases) {
            rest = rest.startsWith(phrase) ? rest.startingAt(rest.from + words(phrase).length) : rest;
        }
        return rest;
    }

    public TableName table() {
        return TableName.at(tokens, from);
    }

    /** The opening name, with its dots. */
    public String dottedName() {
        return IntStream.rangeClosed(from, tokens.lastPart(from))
                .mapToObj(tokens::value)
                .collect(joining());
    }

    public TokenSpan afterName() {
        return startingAt(tokens.lastPart(from) + 1);
    }

    /** What the opening bracket holds. Empty if it opens with none. */
    public TokenSpan bracketed() {
        return startsWith("(") ? new TokenSpan(tokens, from + 1, tokens.partner(from)) : startingAt(to);
    }

    /** The items of {@code a}, {@code (a, b)} or {@code tuple(a, b)}. */
    public List<TokenSpan> elements() {
        TokenSpan list = skipping("tuple");
        return list.startsWith("(") && tokens.after(list.from) == to
                ? list.bracketed().split(",")
                : split(",");
    }

    public List<TokenSpan> split(String separator) {
        List<TokenSpan> parts = new ArrayList<>();
        for (TokenSpan rest = this; !rest.isEmpty(); rest = rest.after(separator)) {
            parts.add(rest.before(separator));
        }
        return parts;
    }

    /** Whether it is just this column. */
    public boolean is(String column) {
        return !isEmpty() && afterName().isEmpty() && dottedName().equals(column);
    }

    /** Whether the column's name stands anywhere in it, other than as a function's. */
    public boolean mentions(String column) {
        return IntStream.range(from, to)
                .anyMatch(i -> tokens.isName(i)
                        && !tokens.isCall(i)
                        && (tokens.value(i).equals(column)
                                || startingAt(i).dottedName().equals(column)));
    }

    public TokenSpan startingAt(int index) {
        return new TokenSpan(tokens, Math.min(index, to), to);
    }

    private int find(String... phrases) {
        int at = from;
        while (at < to && !standsAt(at, phrases)) {
            at = tokens.after(at);
        }
        return Math.min(at, to);
    }

    private boolean standsAt(int at, String... phrases) {
        return !tokens.is(at - 1, '.')
                && Stream.of(phrases)
                        .map(TokenSpan::words)
                        .anyMatch(words -> at + words.length <= to
                                && IntStream.range(0, words.length)
                                        .allMatch(i -> tokens.text(at + i).equals(words[i])));
    }

    private static String[] words(String phrase) {
        return phrase.split(" ", -1);
    }
}
