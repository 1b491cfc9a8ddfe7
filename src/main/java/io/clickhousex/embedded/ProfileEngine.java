package io.clickhousex.embedded;

import io.clickhousex.config.dsn.EmbeddedDsn;
import io.clickhousex.config.input.Environment;
import io.clickhousex.core.MessageTerm;
import io.clickhousex.core.UserException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * The engine of a {@code chdb://} profile.
 *
 * @param readerDsn a login that is granted only reading
 * @param writerDsn a login that may do anything; the reader's where the profile does not write
 */
public record ProfileEngine(EmbeddedEngine engine, String readerDsn, String writerDsn) {
    private static final String REMOTE_SOURCES =
            "URL S3 AZURE HDFS HIVE REMOTE MYSQL POSTGRES MONGO REDIS ARROW_FLIGHT YTSAURUS";

    /** The login without a password may do no more than start the engine. */
    private static final String USERS = """
            <clickhouse>
              <profiles>
                <default>
                  <joined_subquery_requires_alias>0</joined_subquery_requires_alias>
                  <!-- A mapped file counts as memory, and kills the engine if it is cut short. -->
                  <storage_file_read_method>pread</storage_file_read_method>
                  <!-- Files as editors and spreadsheets save them. -->
                  <input_format_csv_allow_cr_end_of_line>1</input_format_csv_allow_cr_end_of_line>
                  <input_format_csv_skip_trailing_empty_lines>1</input_format_csv_skip_trailing_empty_lines>
                  <input_format_tsv_skip_trailing_empty_lines>1</input_format_tsv_skip_trailing_empty_lines>
                  <input_format_tsv_crlf_end_of_line>1</input_format_tsv_crlf_end_of_line>
                  <input_format_tsv_empty_as_default>1</input_format_tsv_empty_as_default>
                  <!-- The caches miss a file that was replaced by one with an older time. -->
                  <schema_inference_use_cache_for_file>0</schema_inference_use_cache_for_file>
                  <use_cache_for_count_from_files>0</use_cache_for_count_from_files>
                <!-- The short cut for count() takes CRLF for two rows, and an inch mark for an opening quote. -->
                <optimize_count_from_files>0</optimize_count_from_files>
                </default>
                <reader>
                  <readonly>%s</readonly>
                  <input_format_values_interpret_expressions>0</input_format_values_interpret_expressions>
                  <input_format_values_deduce_templates_of_expressions>0</input_format_values_deduce_templates_of_expressions>
                </reader>
              </profiles>
              <users>
                <default><grants><query>GRANT SYSTEM LISTEN ON *.*</query></grants></default>
                %s
              </users>
            </clickhouse>
            """;

    private static final String USER = """
            <%1$s>
              <password_sha256_hex>%2$s</password_sha256_hex>
              <networks><ip>127.0.0.1</ip></networks>
              <profile>%3$s</profile>
              %4$s
            </%1$s>
            """;

    public static ProfileEngine start(EmbeddedDsn dsn, boolean writes, Environment env, Consumer<String> progress) {
        dsn.startFolder().ifPresent(ProfileEngine::requireFolder);
        dsn.dataFolder().ifPresent(ProfileEngine::requireDatabaseOrNothing);
        ClosedFolders.prepare(dsn);
        String reader = EngineOptions.newSecret();
        String writer = EngineOptions.newSecret();
        String logins = USER.formatted("reader", DigestUtils.sha256Hex(reader), "reader", readerGrants(dsn))
                + (writes ? USER.formatted("writer", DigestUtils.sha256Hex(writer), "default", "") : "");
        // Table functions that leave the database are refused under readonly=1.
        int readonly = dsn.files().isPresent() || dsn.network() ? 2 : 0;
        EngineOptions options = EngineOptions.defaults()
                .withUsersXml(USERS.formatted(readonly, logins))
                .forProfile(dsn);
        EmbeddedEngine engine = EmbeddedEngine.start(env, options, progress);
        String readerDsn = engine.dsn("reader", reader);
        return new ProfileEngine(engine, readerDsn, writes ? engine.dsn("writer", writer) : readerDsn);
    }

    private static String readerGrants(EmbeddedDsn dsn) {
        List<String> grants = new ArrayList<>(List.of("SELECT, SHOW, dictGet, CREATE TEMPORARY TABLE ON *.*"));
        dsn.files().ifPresent(folder -> grants.add("READ ON FILE"));
        if (dsn.network()) {
            Stream.of(REMOTE_SOURCES.split(" ")).forEach(source -> grants.add("READ ON " + source));
        }
        return grants.stream()
                .map(grant -> "<query>GRANT " + grant + "</query>")
                .collect(Collectors.joining("", "<grants>", "</grants>"));
    }

    private static void requireFolder(Path folder) {
        if (!Files.isDirectory(folder)) {
            throw new UserException(EmbeddedDsn.text(folder) + " is not a folder. Name one in the DSN's files or cwd.");
        }
    }

    /** The engine would scatter its own folders among the user's, and clear the one called tmp. */
    private static void requireDatabaseOrNothing(Path folder) {
        if (!Files.exists(folder)
                || Stream.of("metadata", "status").map(folder::resolve).anyMatch(Files::exists)) {
            return;
        }
        String name = EmbeddedDsn.text(folder);
        Optional<Path> stranger;
        try (Stream<Path> entries = Files.list(folder)) {
            stranger = entries.filter(entry -> !entry.getFileName().toString().matches("\\..*|lost\\+found"))
                    .findAny();
        } catch (IOException e) {
            throw new UserException(name + " is not a folder that can be read. Name a folder for the database.");
        }
        if (stranger.isPresent()) {
            throw new UserException(
                    words -> name + " holds other files and no database. " + words.term(MessageTerm.QUERY_FILES_IN)
                            + name + "; " + words.term(MessageTerm.CHOOSE_EMPTY_FOLDER) + ".");
        }
    }

    @Override
    public String toString() {
        return "ProfileEngine[" + engine.pid() + "]";
    }
}
