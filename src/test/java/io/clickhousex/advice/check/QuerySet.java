package io.clickhousex.advice.check;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.TestClickHouse;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;

/**
 * Queries with their labels, and the tables that they read, from the folder {@code checks} among the test resources.
 *
 * <p>A line of the queries starts with its role. {@code trap:} misleads, and {@code fine:} does not. After a trap,
 * {@code says} lists words of its note, {@code mend} lists the edits that the note proposes as {@code old => new}, and
 * {@code right} gives the right result in another way. A line that starts with {@code #} names the kind.
 */
public record QuerySet(String database, String tables, List<Trap> traps, List<String> fine) {
    public record Trap(String kind, String sql, List<String> says, Optional<String> mended, Optional<String> right) {}

    public static QuerySet named(String name) {
        List<Trap> traps = new ArrayList<>();
        List<String> fine = new ArrayList<>();
        for (String section : resource(name + "-queries.txt").split("(?m)^# ", -1)) {
            for (String entry : section.split("(?m)^(?=trap: |fine: )", -1)) {
                field(entry, "fine").ifPresent(fine::add);
                field(entry, "trap")
                        .ifPresent(sql -> traps.add(new Trap(
                                section.lines().findFirst().orElseThrow(),
                                sql,
                                field(entry, "says").map(QuerySet::items).orElse(List.of()),
                                field(entry, "mend").map(edits -> edited(sql, edits)),
                                field(entry, "right"))));
            }
        }
        String tables = resource(name + "-tables.sql");
        return new QuerySet(StringUtils.substringBetween(tables, "CREATE DATABASE ", ";"), tables, traps, fine);
    }

    public void createTables() {
        List.of(tables.strip().split(";\\R", -1)).forEach(TestClickHouse.shared()::execute);
    }

    public void dropTables() {
        TestClickHouse.shared().execute("DROP DATABASE " + database + " SYNC");
    }

    /** Every query that must get no note. */
    public List<String> rightQueries() {
        return Stream.concat(
                        fine.stream(),
                        traps.stream().flatMap(trap -> Stream.concat(trap.mended().stream(), trap.right().stream())))
                .distinct()
                .toList();
    }

    /** By the engine alone, in any order. */
    public static List<String> answer(String sql) {
        return TestClickHouse.shared().query(sql).lines().sorted().toList();
    }

    private static String edited(String sql, String edits) {
        String text = sql;
        for (String edit : items(edits)) {
            String[] sides = edit.split(" =>", -1);
            assertThat(text).contains(sides[0]);
            text = Strings.CS.replaceOnce(text, sides[0], sides[1].stripLeading());
        }
        return text;
    }

    private static List<String> items(String list) {
        return List.of(list.split(" \\| ", -1));
    }

    private static Optional<String> field(String entry, String role) {
        return entry.lines()
                .filter(line -> line.startsWith(role + ": "))
                .findFirst()
                .map(line -> line.substring(role.length() + 2));
    }

    private static String resource(String name) {
        try (InputStream in = QuerySet.class.getResourceAsStream("/checks/" + name)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
