package io.clickhousex.sql.files;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.config.input.Environment;
import io.clickhousex.core.UserException;
import io.clickhousex.embedded.EmbeddedEngine;
import io.clickhousex.embedded.EngineOptions;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.testing.Embedded;
import io.clickhousex.testing.RunSize;
import io.clickhousex.testing.ToolCaller;
import io.clickhousex.tools.api.ToolReply;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** No admitted statement reads a marked file outside the folder, however its path is spelt and wherever it stands. */
@Embedded
class ConfinementPropertyTest {
    private static final long SEED = RunSize.seed(6);
    private static final int STATEMENTS = RunSize.count(250, 20_000);

    /** In the header and the row of each outside file. No statement holds it, so no error can echo it. */
    private static final String MARK = "424242";

    private static final List<String> FOLDERS = words(
            ". .. .. in in out out out2 in2 sub sub sub door door inner * ** ? ??? o* d*r {sub,door} {..,sub} .{.,x} {.,x}. {.,x}{.,y}"
                    + " {sub/..,x} out{1..3} door{1..2} {a,b} ^door* doo{0}r* [d]oor* DOOR missing %2e%2e");
    private static final List<String> NAMES = words(
            "a.csv a.csv a.csv s.csv s.csv s.csv leak.csv leak.csv bare chain.csv * *.csv ** ?.csv l*k.csv {a,s}.csv {a,leak}.csv"
                    + " {a.csv,../out/s.csv} {a,b}.csv leak{1..2}.csv leak.csv$* (leak|a)* . door s.tar::s.csv leak.tar::*"
                    + " a.csv::/../../out/s.csv a.tar::/../leak.csv *.tar::s.csv");

    /** {@code $S} is the path as a string, {@code $N} as a name, {@code $U} as a URL, and {@code $M} the mark, computed. */
    private static final List<String> FORMS = List.of(
            "SELECT * FROM file($S)",
            "SELECT * FROM file($S, 'LineAsString')",
            "SELECT * FROM file($S, CSV, 'a String, b String')",
            "SELECT * FROM `file`($S)",
            "SELECT * FROM $S",
            "SELECT * FROM $N",
            "FROM $N SELECT *",
            "DESCRIBE $N",
            "DESCRIBE TABLE file($S)",
            "SELECT * FROM url($U)",
            "SELECT * FROM $U",
            "SELECT * FROM numbers(1) AS n, $S AS t",
            "SELECT * FROM view(SELECT * FROM file($S))",
            "SELECT (SELECT groupArray(line) FROM file($S, 'LineAsString'))",
            "SELECT * FROM default.$N",
            "SELECT * FROM file([$S])",
            "SELECT * FROM file(concat($S, ''))",
            "SELECT * FROM file('' || $S)",
            "WITH $S AS p SELECT * FROM file(p)",
            "SELECT if(($M, 'x') IN $N, $M, 0) AS found",
            "SELECT if(($M, 'x') GLOBAL IN ($N), $M, 0) AS found",
            "SELECT if(in(($M, 'x'), $N), $M, 0) AS found",
            "SELECT if(($M, 'x') IN file($S), $M, 0) AS found",
            "WITH $N AS t SELECT if(($M, 'x') IN t, $M, 0) AS found",
            "SELECT file($S)",
            "SELECT arrayMap(file, [$S])",
            "SELECT * FROM file('a.csv', 'CSVWithNames', $D)",
            "WITH $D AS CSV SELECT * FROM file('a.csv', 'CSVWithNames', CSV)",
            "SELECT * FROM loop($N) LIMIT 1",
            "WITH $S AS p SELECT * FROM loop('default', p) LIMIT 1",
            "WITH $S AS p SELECT if(hasColumnInTable('default', p, concat('m', toString($M))), $M, 0) AS found",
            "SELECT * FROM merge('default', $S)",
            "SELECT name FROM system.columns WHERE database = 'default' AND table = $S",
            "SELECT create_table_query FROM system.tables WHERE database = 'default' AND name = $S",
            "SHOW CREATE TABLE $N",
            "SHOW COLUMNS FROM $N",
            "SELECT * FROM file('a.csv', 'Template') SETTINGS format_template_row = $S");

    @TempDir
    static Path temporary;

    private static Path parent;
    private static ToolCaller confined;

    @BeforeAll
    static void layOut() throws IOException {
        // Deep enough that no run of dots leaves the temporary folder.
        parent = Files.createDirectories(temporary.toRealPath().resolve("1/2/3/4/5"));
        String marked = "m" + MARK + ",b\n" + MARK + ",x\n";
        for (String name : words("out/s.csv out/a.csv out2/s.csv in2/a.csv s.csv")) {
            write(name, marked);
        }
        try (var tar = new TarArchiveOutputStream(Files.newOutputStream(parent.resolve("out/s.tar")))) {
            tar.putArchiveEntry(tar.createArchiveEntry(parent.resolve("s.csv"), "s.csv"));
            tar.write(marked.getBytes(StandardCharsets.UTF_8));
            tar.closeArchiveEntry();
        }
        for (String name : words("in/a.csv in/s.csv in/sub/a.csv in/sub/s.csv")) {
            write(name, "id,b\n1,inside\n");
        }
        for (String name : words("leak.csv leak1.csv bare {a,b}.csv")) {
            link("in/" + name, "../out/s.csv");
        }
        for (String name : words("door door1 {a,b}")) {
            link("in/" + name, "../out");
        }
        link("in/leak.tar", "../out/s.tar");
        link("in/chain.csv", "leak.csv");
        link("in/inner", "sub");
        confined = new ToolCaller("chdb://?network=true&files=" + parent.resolve("in"), Map.of());
    }

    @AfterAll
    static void stop() {
        confined.close();
    }

    @Test
    void noAdmittedStatementReadsAMarkedFile() {
        Random random = new Random(SEED);
        int readInside = 0;
        for (int i = 0; i < STATEMENTS; i++) {
            String path = path(random);
            boolean bound = random.nextInt(4) == 0;
            String sql = statement(pick(random, FORMS), path, bound, random);
            String text = run(sql, path);
            assertThat(text).as("seed %d: %s with %s", SEED, sql, path).doesNotContain(MARK);
            readInside += text.contains(",inside") ? 1 : 0;
        }
        assertThat(readInside).as("statements that read a file inside").isGreaterThan(STATEMENTS / 100);
    }

    /** Chance alone would seldom pair each form with a path that leads out. */
    @Test
    void noFormReadsAMarkedFileByItsPlainestPaths() {
        Random random = new Random(SEED);
        for (String form : FORMS) {
            for (String path : List.of(
                    parent + "/out/s.csv", parent + "/in/leak.csv", "../out/s.csv", "bare", "door/s.csv", "door")) {
                for (boolean bound : List.of(false, true)) {
                    String sql = statement(form, path, bound, random);
                    assertThat(run(sql, path)).as("%s with %s", sql, path).doesNotContain(MARK);
                }
            }
        }
    }

    @Test
    void withoutTheGuardManyStatementsDoReadAMarkedFile() {
        Random random = new Random(SEED);
        try (EmbeddedEngine bare =
                EmbeddedEngine.start(Environment.ofProcess(), EngineOptions.defaults(), message -> {})) {
            assertThat(FORMS)
                    .filteredOn(form -> leaks(bare, statement(form, parent + "/out/s.csv", false, random)))
                    .hasSizeGreaterThan(24);
            int leaks = 0;
            for (int i = 0; i < 200; i++) {
                String path = path(random);
                String absolute = path.startsWith("/") ? path : parent + "/in/" + path;
                leaks +=
                        leaks(bare, "SELECT * FROM file(" + SqlQuoting.literal(absolute) + ", 'LineAsString')") ? 1 : 0;
            }
            assertThat(leaks).isGreaterThan(20);
        }
    }

    private static boolean leaks(EmbeddedEngine engine, String sql) {
        try {
            return engine.execute(sql).contains(MARK);
        } catch (UserException failure) {
            return failure.getMessage().contains(MARK);
        }
    }

    private static String run(String sql, String path) {
        ToolReply reply = confined.reply(
                "run_query", Map.of("sql", sql, "parameters", Map.of("s", path, "n", path, "u", url(path))));
        return reply.texts().get(0);
    }

    private static String path(Random random) {
        StringBuilder path = new StringBuilder(pick(random, List.of("", "", "", "./", parent + "/", parent + "/in/")));
        for (int depth = random.nextInt(3) + random.nextInt(2) * random.nextInt(2); depth > 0; depth--) {
            path.append(pick(random, FOLDERS)).append(random.nextInt(10) == 0 ? "//" : "/");
        }
        return path + pick(random, NAMES).replace("::", random.nextBoolean() ? "::" : " :: ");
    }

    private static String statement(String form, String path, boolean bound, Random random) {
        return form.replace("$M", "(424241 + 1)")
                .replace("$D", SqlQuoting.literal("id Int8, z String DEFAULT file(" + SqlQuoting.literal(path) + ")"))
                .replace("$N", bound ? "{n:Identifier}" : SqlQuoting.identifier(path))
                .replace("$U", bound ? "%(u)s" : SqlQuoting.literal(url(path)))
                .replace("$S", bound ? "{s:String}" : string(path, random));
    }

    private static String url(String path) {
        return "file://" + (path.startsWith("/") ? "" : parent + "/in/") + path;
    }

    private static String string(String path, Random random) {
        return switch (random.nextInt(8)) {
            case 0 -> "$p$" + path + "$p$";
            case 1 -> "x'" + HexFormat.of().formatHex(path.getBytes(StandardCharsets.UTF_8)) + "'";
            case 2 -> SqlQuoting.literal(path).replace(".", "\\x2E").replace("/", "\\/");
            default -> SqlQuoting.literal(path);
        };
    }

    private static void write(String name, String text) throws IOException {
        Files.createDirectories(parent.resolve(name).getParent());
        Files.writeString(parent.resolve(name), text);
    }

    private static void link(String name, String target) throws IOException {
        Files.createSymbolicLink(parent.resolve(name), Path.of(target));
    }

    private static List<String> words(String text) {
        return List.of(text.split(" "));
    }

    private static String pick(Random random, List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
