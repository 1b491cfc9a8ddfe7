package io.clickhousex.embedded;

import io.clickhousex.config.dsn.EmbeddedDsn;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * How an engine is set up.
 *
 * @param usersXml a {@code <clickhouse>} document of logins, profiles and grants, as in a server's {@code users.d}
 * @param serverXml further elements of the server's configuration, such as those that make it a node of a cluster
 * @param dataFolder where tables last; without it they go with the engine
 * @param port 0 lets the system choose a free one
 * @param secret the only URL path that the engine serves
 * @param profile the DSN of the profile that it serves, if any
 */
public record EngineOptions(
        String usersXml,
        String serverXml,
        @Nullable Path dataFolder,
        int port,
        String secret,
        boolean queryLog,
        @Nullable EmbeddedDsn profile) {
    public EngineOptions {
        if (!secret.matches("[0-9A-Za-z]{16,}")) {
            throw new IllegalArgumentException("The secret must be at least 16 letters and digits");
        }
    }

    /** A temporary database on a free port, behind a new secret, with the {@code default} login alone. */
    public static EngineOptions defaults() {
        return new EngineOptions("<clickhouse/>", "", null, 0, newSecret(), false, null);
    }

    static String newSecret() {
        byte[] secret = new byte[24];
        new SecureRandom().nextBytes(secret);
        return HexFormat.of().formatHex(secret);
    }

    EngineOptions forProfile(EmbeddedDsn dsn) {
        return new EngineOptions(usersXml, serverXml, dsn.dataFolder().orElse(null), port, secret, queryLog, dsn);
    }

    public EngineOptions withUsersXml(String xml) {
        return new EngineOptions(xml, serverXml, dataFolder, port, secret, queryLog, profile);
    }

    public EngineOptions withQueryLog(boolean on) {
        return new EngineOptions(usersXml, serverXml, dataFolder, port, secret, on, profile);
    }

    @Override
    public String toString() {
        return "EngineOptions[dataFolder=" + dataFolder + ", port=" + port + ", queryLog=" + queryLog + "]";
    }
}
