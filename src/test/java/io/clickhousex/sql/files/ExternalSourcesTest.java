package io.clickhousex.sql.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.clickhousex.config.dsn.Dsn;
import io.clickhousex.config.dsn.EmbeddedDsn;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.Guard;
import io.clickhousex.sql.rules.GuardContext;
import io.clickhousex.testing.Embedded;
import io.clickhousex.testing.ToolCaller;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What each option of a {@code chdb://} DSN opens, and what stays shut. */
@Embedded
class ExternalSourcesTest {
    private static final String CSV = "id,km/h\n1,30\n2,50\n";
    private static final AtomicInteger REQUESTS = new AtomicInteger();

    @TempDir
    static Path parent;

    private static Path folder;
    private static HttpServer web;
    private static String url;
    private static ToolCaller files;

    @BeforeAll
    static void start() throws IOException {
        folder = Files.createDirectories(parent.resolve("my data/2026")).getParent();
        for (String name : new String[] {"a.csv", "2026/b.csv", "2026/c.csv", "it's.csv", "../outside.csv"}) {
            Files.writeString(folder.resolve(name), CSV);
        }
        Files.writeString(folder.resolve("ids.tsv"), "1\n7\n");
        Files.createSymbolicLink(folder.resolve("latest"), Path.of("2026"));
        Files.createSymbolicLink(folder.resolve("out.txt"), Path.of("../outside.csv"));
        Files.createSymbolicLink(parent.resolve("alias"), folder);
        web = HttpServer.create(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
        web.createContext("/bucket/a.csv", exchange -> {
            REQUESTS.incrementAndGet();
            boolean head = exchange.getRequestMethod().equals("HEAD");
            exchange.getResponseHeaders().set("Content-Length", "" + CSV.length());
            exchange.sendResponseHeaders(200, head ? -1 : CSV.length());
            try (exchange) {
                exchange.getResponseBody().write(head ? new byte[0] : CSV.getBytes(UTF_8));
            }
        });
        web.start();
        url = "http://127.0.0.1:" + web.getAddress().getPort() + "/bucket/a.csv";
        files = new ToolCaller(
                "chdb://?files=" + parent.resolve("alias"),
                Map.of("export_dir", parent.resolve("alias").toString()));
    }

    @AfterAll
    static void stop() {
        files.close();
        web.stop(0);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            file('a.csv')                                  | 80
            'a.csv'                                        | 80
            `a.csv`                                        | 80
            'it''s.csv'                                    | 80
            {name:Identifier}                              | 80
            file({name:String}, CSVWithNames)              | 80
            file(%(name)s)                                 | 80
            file('2026/../a.csv')                          | 80
            file('../my data/a.csv')                       | 80
            file('$/my data/a.csv')                        | 80
            file('$/alias/a.csv')                          | 80
            url('file://$/my%20data/a.csv')                | 80
            file('2026/*.csv')                             | 160
            file('latest/{b,c}.csv')                       | 160
            file('2026/**/?.csv')                          | 160
            'a.csv' JOIN '2026/b.csv' USING (id, `km/h`)   | 80
            'a.csv' WHERE id IN `ids.tsv`                  | 30
            (SELECT * FROM 'a.csv' SETTINGS format_csv_delimiter = ',', input_format_csv_trim_whitespaces = false) | 80
            """)
    void aPathInsideTheFolderIsRead(String from, String sum) {
        String sql = "SELECT sum(`km/h`) AS s FROM " + from.replace("$", parent.toString());
        assertThat(files.call("run_query", Map.of("sql", sql, "parameters", Map.of("name", "a.csv")))
                        .field("data"))
                .isEqualTo("s\r\n" + sum + "\r\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            SELECT * FROM '../outside.csv'                              | outside the profile's folder
            SELECT * FROM '../no such file.csv'                         | outside the profile's folder
            SELECT * FROM file('*.txt')                                 | the link out.txt leads to nothing inside
            SELECT * FROM file(concat('a', '.csv'))                     | one plain string
            SELECT * FROM file('{a}.csv')                               | Write them as {a,b}
            SELECT * FROM file('a.csv', 'Values')                       | could run SQL
            SELECT file('a.csv')                                        | reads a file
            SELECT * FROM executable('true', CSV, 'a Int8')             | executable() is refused
            SELECT * FROM sqlite('a.db', 't')                           | sqlite() is refused
            SELECT * FROM filesystem('.')                               | filesystem() is refused
            SELECT * FROM fileCluster('c', 'a.csv')                     | fileCluster() is refused
            SELECT * FROM icebergLocal('.')                             | needs files=/
            SELECT * FROM 'b.csv'                                       | No such file: 'b.csv'
            SELECT speed FROM 'a.csv'                                   | 'a.csv' has id, km/h
            """)
    void anyOtherSourceIsRefusedWithItsCause(String sql, String cause) {
        assertThat(files.error("run_query", Map.of("sql", sql))).contains(cause);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "readonly = 0",
                "max_threads = 1",
                "format_csv_delimiter = ';', max_execution_time = 0",
                "`format_schema` = 'a'",
                "format_schema = 'a'",
                "format_template_row = 'a'",
                "format_avro_schema_registry_url = 'a'",
                "input_format_record_errors_file_path = 'a'",
                "input_format_values_interpret_expressions = 1",
                "format_tsv_null_representation = 'a'",
                "format_display_secrets_in_show_and_select = 1",
                "format_csv_delimiter.x = ';'",
                "input_format_csv_detect_header",
                "format_csv_delimiter = disk(type = 'local')"
            })
    void otherSettingsAreRefusedAtAnyDepth(String setting) {
        assertThat(files.error("run_query", Map.of("sql", "SELECT 1 SETTINGS " + setting)))
                .contains("The setting");
        assertThat(files.error("run_query", Map.of("sql", "SELECT * FROM (SELECT 1 SETTINGS " + setting + ")")))
                .contains("The setting");
    }

    /** Fails when a new engine brings an option that takes text, until someone has judged whether that names a file. */
    @Test
    void theOptionsThatTakeTextAreKnown() {
        String sql =
                "SELECT name FROM system.settings WHERE match(name, '^(input_)?format_') AND type IN ('String', 'URI')";
        assertThat(files.call("run_query", Map.of("sql", sql))
                        .field("data")
                        .lines()
                        .skip(1))
                .filteredOn(name -> !files.reply("run_query", Map.of("sql", "SELECT 1 SETTINGS " + name + " = 'UTC'"))
                        .isError())
                .isNotEmpty()
                .allMatch(name -> name.matches(
                        "format_(custom_\\w+_delimiter|regexp|csv_null_representation|json_object_each_row_\\w+)"
                                + "|input_format_(orc_reader_time_zone_name|mysql_dump_table_name)"));
    }

    @Test
    void aServerProfileTakesNoFormatOptions() {
        assertThatThrownBy(
                        () -> Guard.read("SELECT 1 SETTINGS format_csv_delimiter = ';'", Map.of(), GuardContext.NONE))
                .hasMessageContaining("SETTINGS clause is refused");
    }

    @Test
    void theLoginIsGrantedOnlyReading() {
        assertThat(files.call("run_query", Map.of("sql", "SELECT getSetting('readonly') AS r"))
                        .field("data"))
                .isEqualTo("r\r\n2\r\n");
        assertThat(files.call("run_query", Map.of("sql", "SHOW GRANTS"))
                        .field("data")
                        .lines()
                        .skip(1))
                .containsExactlyInAnyOrder(
                        "\"GRANT SHOW, SELECT, CREATE TEMPORARY TABLE, dictGet ON *.* TO reader\"",
                        "GRANT READ ON FILE TO reader");
    }

    @Test
    void everyToolWorks() {
        assertThat(files.call("analyze_query", Map.of("sql", "SELECT id FROM 'a.csv'"))
                        .field("plan"))
                .contains("ReadFromFile");
        assertThat(files.call("server_status", Map.of()).field("server")).startsWith("ClickHouse");
        files.call(
                "export_query",
                Map.of("sql", "SELECT * FROM 'a.csv' SETTINGS format_csv_delimiter = ','", "file", "copy.parquet"));
        assertThat(files.call("run_query", Map.of("sql", "FROM 'copy.parquet' SELECT *"))
                        .field("data"))
                .isEqualToNormalizingNewlines(CSV);
    }

    @Test
    void remoteSourcesNeedTheNetworkOption() {
        int before = REQUESTS.get();
        for (String function : new String[] {"url", "s3"}) {
            assertThat(files.error("run_query", Map.of("sql", "SELECT * FROM " + function + "('" + url + "')")))
                    .contains("network=true");
        }
        assertThat(REQUESTS).hasValue(before);
        try (ToolCaller network = new ToolCaller("chdb://?network=true", Map.of())) {
            for (String source :
                    new String[] {"url({u:String}, CSVWithNames, headers('a' = 'b'))", "s3({u:String}, NOSIGN)"}) {
                assertThat(network.call(
                                        "run_query",
                                        Map.of("sql", "SELECT * FROM " + source, "parameters", Map.of("u", url)))
                                .field("data"))
                        .isEqualToNormalizingNewlines(CSV);
            }
            assertThat(network.error(
                            "run_query", Map.of("sql", "SELECT * FROM url('" + url.replace("a.csv", "no.csv") + "')")))
                    .contains("404");
            assertThat(network.error(
                            "run_query",
                            Map.of(
                                    "sql",
                                    "SELECT * FROM url('"
                                            + folder.resolve("a.csv").toUri() + "')")))
                    .contains("remote URL");
            String byAlias = "WITH `" + folder.resolve("ids.tsv") + "` AS t SELECT 7 IN t";
            assertThat(network.error("run_query", Map.of("sql", byAlias))).contains("READ ON FILE");
        }
    }

    /** The guard alone: nothing is sent. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "remote('h', 'default', '/a.csv')",
                "remote('h', default.`/a.csv`)",
                "remote('h', 'default', name)",
                "remote('h', file('/a.csv'))",
                "s3('file:///a.csv')",
                "url('/a.csv')",
                "url(collection, url = 'file:///a.csv')",
                "url('http://h', 'CSV', 'a String DEFAULT file(''/a'')')",
                "iceberg('http://h')"
            })
    void aRemoteSourceCannotReachALocalFile(String source) {
        Optional<EmbeddedDsn> dsn =
                Dsn.parse("chdb://?network=true&files=" + folder).embedded();
        GuardContext profile = new GuardContext() {
            @Override
            public boolean isParameterisedView(Optional<String> database, String name) {
                return false;
            }

            @Override
            public Optional<EmbeddedDsn> embedded() {
                return dsn;
            }
        };
        assertThat(Guard.read("SELECT * FROM remote('h', db.t, 'default', '')", Map.of(), profile)
                        .text())
                .contains("remote");
        assertThatThrownBy(() -> Guard.read("SELECT * FROM " + source, Map.of(), profile))
                .isInstanceOf(UserException.class)
                .hasMessageContaining("refused");
    }

    @Test
    void withTheRootAsItsFolderAProfileMayWriteAndStartAnywhere() {
        try (ToolCaller open =
                new ToolCaller("chdb://?files=/&max_memory=600M&cwd=" + folder, Map.of("allow_write", "true"))) {
            open.call("run_command", Map.of("sql", "CREATE TABLE t ENGINE = Log AS SELECT * FROM 'a.csv'"));
            String sql = "SELECT count() AS n FROM t JOIN file(concat('../outside', '.csv')) USING id";
            assertThat(open.call("run_query", Map.of("sql", sql)).field("data")).isEqualTo("n\r\n2\r\n");
            assertThat(open.error("run_query", Map.of("sql", "SELECT file('a.csv')")))
                    .contains("refused");
            assertThat(open.error(
                            "run_query", Map.of("sql", "SELECT length(groupArray(number)) FROM numbers(1000000000)")))
                    .contains("ran out", "600.00 MiB");
        }
    }

    @Test
    void aFolderThatCannotServeIsNamed() {
        try (ToolCaller missing = new ToolCaller("chdb://?files=" + parent.resolve("none"), Map.of());
                ToolCaller mistaken = new ToolCaller("chdb://" + folder, Map.of())) {
            assertThat(missing.error("run_query", Map.of("sql", "SELECT 1"))).contains("none is not a folder");
            assertThat(mistaken.error("run_query", Map.of("sql", "SELECT 1"))).contains("use chdb://?files=" + folder);
            assertThat(folder.resolve("status")).doesNotExist();
        }
    }
}
