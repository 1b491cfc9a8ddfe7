package io.clickhousex.embedded;

import io.clickhousex.config.dsn.EmbeddedDsn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.text.StringEscapeUtils;
import org.jspecify.annotations.Nullable;

/** What the child finds in its private folder. Everything passes this way, so its command line holds no secret. */
final class EngineFiles {
    static final String LIBRARY = "libchdb.so";
    static final String CONFIG = "config.xml";
    static final String START_SQL = "start.sql";
    static final String PORT = "port";
    static final String WORK = "work";
    static final String LOG = "engine.log";

    private static final String QUERY_LOG_XML = """
            <query_log>
              <database>system</database>
              <table>query_log</table>
              <flush_interval_milliseconds>1000</flush_interval_milliseconds>
            </query_log>
            <query_views_log>
              <database>system</database>
              <table>query_views_log</table>
            </query_views_log>
            """;

    // The two settings are on in clickhouse-local and off in a server.
    private static final String USERS_XML = """
            <clickhouse>
              <profiles>
                <default>
                  <implicit_select>0</implicit_select>
                  <allow_introspection_functions>0</allow_introspection_functions>
                </default>
              </profiles>
              <users>
                <default>
                  <password></password>
                  <networks><ip>127.0.0.1</ip></networks>
                  <profile>default</profile>
                </default>
              </users>
            </clickhouse>
            """;

    // The port is written only once this engine holds it, so the secret is never sent to another listener.
    private static final String START =
            "SYSTEM START LISTEN HTTP;\nSELECT getServerPort('http_port') INTO OUTFILE '%s' FORMAT TabSeparated;\n";

    // No credentials of this machine go to a bucket that a caller names.
    private static final String PROFILE_XML = """
            <s3><use_environment_credentials>false</use_environment_credentials></s3>
            <max_server_memory_usage>%s</max_server_memory_usage>
            <max_server_memory_usage_to_ram_ratio>%s</max_server_memory_usage_to_ram_ratio>
            """;

    private EngineFiles() {}

    static void write(Path folder, Path library, EngineOptions options) throws IOException {
        Path data = PrivateFolders.createPrivate(
                options.dataFolder() == null ? folder.resolve("data") : options.dataFolder());
        Path users = Files.writeString(folder.resolve("users.xml"), USERS_XML);
        Files.writeString(Files.createDirectory(folder.resolve("users.d")).resolve("logins.xml"), options.usersXml());
        Files.writeString(folder.resolve(CONFIG), configXml(data, users, options));
        Files.writeString(folder.resolve(START_SQL), START.formatted(sql(folder.resolve(PORT))));
        Files.createSymbolicLink(folder.resolve(WORK), workFolder(folder, options.profile()));
        Files.createSymbolicLink(folder.resolve(LIBRARY), library.toAbsolutePath());
    }

    /** The engine opens a table's name as a file. Unless any may be read, neither a name nor {@code ..} finds one. */
    private static Path workFolder(Path folder, @Nullable EmbeddedDsn profile) throws IOException {
        return profile == null || profile.isConfined() || profile.startFolder().isEmpty()
                ? Files.createDirectories(folder.resolve("empty/empty"))
                : profile.startFolder().get();
    }

    /**
     * The engine needs a login without a password to start. One rule that demands a secret path, in place of the stock
     * handlers, keeps other local accounts from using it.
     */
    private static String configXml(Path data, Path users, EngineOptions options) {
        String queryLog = options.queryLog() ? QUERY_LOG_XML : "";
        EmbeddedDsn dsn = options.profile();
        String profile = dsn == null
                ? ""
                : PROFILE_XML.formatted(
                        dsn.maxMemory().orElse(0L), dsn.maxMemory().isPresent() ? "1" : "0.25");
        return """
            <clickhouse>
              <listen_host>127.0.0.1</listen_host>
              <http_port>%s</http_port>
              <path>%s</path>
              <users_config>%s</users_config>
              <http_handlers>
                <rule>
                  <url>regex:/%s/?(\\?.*)?</url>
                  <handler><type>dynamic_query_handler</type></handler>
                </rule>
              </http_handlers>
              %s
            </clickhouse>
            """.formatted(
                options.port(), xml(data), xml(users), options.secret(), queryLog + profile + options.serverXml());
    }

    private static String xml(Path path) {
        return StringEscapeUtils.escapeXml10(EmbeddedDsn.text(path));
    }

    private static String sql(Path path) {
        return EmbeddedDsn.text(path).replace("\\", "\\\\").replace("'", "\\'");
    }
}
