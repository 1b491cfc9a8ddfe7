package io.clickhousex.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Random selects. Plain ones are harmless and must be admitted. Tricky ones use keywords as names, hide forbidden parts
 * among them and are then damaged at random. Nothing here is ever run, only parsed.
 */
final class SqlGenerator {
    private static final List<String> KEYWORDS = List.of("""
            select from where prewhere group order by limit offset having window qualify union except intersect all distinct join
            array left inner on using as and not in is with fill top ties settings format final sample else case end interval
            trim extract apply parallel values explain mod like table into insert over time zone""".split("\\s+", -1));
    private static final List<String> GAPS = List.of(
            "\n",
            "\t",
            "\u00A0",
            "\u200B",
            "/* ' /* \" */ ` */",
            " -- ' \r ( \n",
            " # \" \n",
            " #! $$ \n",
            " // /* \n");
    private static final List<String> STRINGS = List.of(
            "'a'",
            "'\\''",
            "''''",
            "'\\\\'",
            "'--'",
            "'/*'",
            "$$'$$",
            "$t$ $$ \\$t$",
            "‘'\\’",
            "x'27'",
            "'FROM future()'",
            "';'");
    private static final List<String> FRAGMENTS = List.of(
            "'", "\"", "`", "\\", "$$", "$t$", "$a", "‘", "’", "--", "/*", "*/", "#", "\n", "(", ")", ",", ".", "*",
            "+", ";", "1", "1.", ".1", "1e", "0x", "x");

    private static final List<String> CHARACTERS =
            List.of("0 1 9 a b e E p x _ . - + * / % ! < = > : @ | ? [ ] $ “ ” − é".split(" ", -1));

    private final Random random;
    private boolean tricky;

    SqlGenerator(long seed) {
        random = new Random(seed);
    }

    String plain() {
        tricky = false;
        return join(List.of(statement().split("~", -1)));
    }

    String tricky() {
        tricky = true;
        List<String> words = new ArrayList<>(List.of(statement().split("~", -1)));
        for (int damage = random.nextInt(4) - 1; damage > 0 && words.size() > 1; damage--) {
            int at = random.nextInt(words.size());
            switch (random.nextInt(4)) {
                case 0 -> words.remove(at);
                case 1 -> words.add(at, pick(FRAGMENTS));
                case 2 -> words.add(at, pick(KEYWORDS));
                default -> words.set(at, pick(KEYWORDS));
            }
        }
        return join(words);
    }

    /** Pieces of tokens in any order, with nothing between them. A space comes first, or an opening dot is a number to the engine. */
    String scrambled() {
        return Stream.generate(() -> pick(pick(List.of(FRAGMENTS, FRAGMENTS, CHARACTERS, CHARACTERS, STRINGS, GAPS))))
                .limit(1 + random.nextInt(8))
                .collect(Collectors.joining("", " ", "\n"));
    }

    private String join(List<String> words) {
        StringBuilder sql = new StringBuilder();
        words.forEach(word -> sql.append(word)
                .append(random.nextInt(12) == 0 ? pick(GAPS) : tricky && random.nextInt(40) == 0 ? "" : " "));
        return sql.toString();
    }

    private String statement() {
        return form(
                0,
                "Q",
                "Q",
                "Q",
                "Q",
                "Q",
                "Q",
                "Q FORMAT CSV",
                "!Q SETTINGS O",
                "!Q SETTINGS O FORMAT CSV",
                "!Q FORMAT CSV SETTINGS O",
                "EXPLAIN Q",
                "DESCRIBE T",
                "DESCRIBE ( Q )",
                "SHOW TABLES WHERE E",
                "!WITH E AS N INSERT INTO N Q",
                "!Q PARALLEL WITH DROP TABLE no_such_table",
                "!Q INTO OUTFILE 'x'");
    }

    /** Picks a form and expands its single capitals. The first form ends the recursion; one marked ! is for tricky text. */
    private String form(int depth, String... forms) {
        String form = depth > 5 ? forms[0] : forms[random.nextInt(forms.length)];
        if (form.startsWith("!") && !tricky) {
            form = forms[0];
        }
        return Stream.of(form.replace("!", "").split(" ", -1))
                .map(part -> expand(part, depth + 1))
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining("~"));
    }

    private String expand(String part, int depth) {
        return switch (part) {
            case "Q" ->
                form(
                        depth,
                        "SELECT C",
                        "SELECT C FROM F Z",
                        "SELECT C FROM F Z",
                        "SELECT C FROM F Z",
                        "SELECT C , C FROM F Z",
                        "FROM F SELECT C , C Z",
                        "WITH E AS N SELECT C FROM F",
                        "Q UNION ALL Q",
                        "Q EXCEPT Q",
                        "SELECT DISTINCT ON ( N ) C FROM F",
                        "SELECT TOP 1 C FROM F",
                        "!WITH N FROM F SELECT C");
            case "C" ->
                form(depth, "N", "E", "E AS N", "N N", "*", "!is distinct", "!with fill", "!order by", "!* APPLY file");
            case "F" ->
                form(
                        depth,
                        "T",
                        "T",
                        "T A",
                        "F , T A",
                        "F JOIN T A ON E",
                        "F LEFT JOIN T USING ( N )",
                        "F CROSS JOIN T",
                        "F ARRAY JOIN E , E",
                        "F ARRAY JOIN [ E ] , E");
            case "A" -> form(depth, "", "AS N", "N", "AS N FINAL");
            case "T" ->
                form(
                        depth,
                        "N",
                        "N",
                        "N . N",
                        "numbers ( 1 )",
                        "( Q )",
                        "view ( Q )",
                        "loop ( numbers ( 1 ) )",
                        "!future ( 1 )",
                        "!future ( 1 )",
                        "!cluster ( 'c' , T )",
                        "!viewIfPermitted ( Q ELSE T )",
                        "!( F )",
                        "!`\\x66uture` ( )",
                        "!'x.csv'");
            case "Z" ->
                form(
                        depth,
                        "",
                        "",
                        "",
                        "WHERE E",
                        "GROUP BY E , E",
                        "ORDER BY E WITH FILL FROM E , E",
                        "LIMIT 1 BY E , E",
                        "WINDOW w AS ( ) , v AS ( )",
                        "!SETTINGS max_threads = 1",
                        "!SETTINGS final",
                        "!SETTINGS O");
            case "O" ->
                form(
                        depth,
                        "final",
                        "final = 1",
                        "`final` = true",
                        "O , O",
                        "max_rows_to_read = 1e9",
                        "max_threads = 1",
                        "N",
                        "final = E");
            case "E" ->
                form(
                        depth,
                        "N",
                        "N",
                        "1",
                        "S",
                        "f ( E )",
                        "f ( N )",
                        "E AND E",
                        "N . N",
                        "( Q )",
                        "E IN f ( N )",
                        "N IS NOT DISTINCT FROM f ( N )",
                        "EXTRACT ( DAY FROM f ( E ) )",
                        "trim ( BOTH S FROM f ( N ) )",
                        "CASE WHEN E THEN E ELSE f ( N ) END",
                        "!file ( S )",
                        "!trim ( Q )",
                        "!NOT E",
                        "!E IN `x.csv`",
                        "!E * E",
                        "!N . * EXCEPT N",
                        "!COLUMNS ( 'a' ) EXCEPT N",
                        "!INTERVAL E DAY",
                        "!CAST ( E AS N )",
                        "!arrayMap ( E , N )");
            case "N" ->
                tricky && random.nextInt(3) > 0
                        ? pick(KEYWORDS)
                        : pick(List.of("a", "b1", "url", "file", "1a", "`from`", "\"a\"\"'\"", "“(”"));
            case "S" -> pick(STRINGS);
            default -> part;
        };
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
