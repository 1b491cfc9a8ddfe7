package io.clickhousex.embedded;

import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * How an engine is set up.
 *
 * @param usersXml a {@code <clickhouse>} document of logins, profiles and grants, as in a server's {@code users.d}
 * @param dataFolder where tables last; without it they go with the engine
 * @param port 0 lets the system choose a free one
 * @param secret the only URL path that the engine serves
 */
public record EngineOptions(String usersXml, @Nullable Path dataFolder, int port, String secret, boolean queryLog) {
    public EngineOptions {
        if (!secret.matches("[0-9A-Za-z]{16,}")) {
            throw new IllegalArgumentException("The secret must be at least 16 letters and digits");
        }
    }

    /** A temporary database on a free port, behind a new secret, with the {@code default} login alone. */
    public static EngineOptions defaults() {
        byte[] secret = new byte[24];
        new SecureRandom().nextBytes(secret);
        return new EngineOptions("<clickhouse/>", null, 0, HexFormat.of().formatHex(secret), false);
    }

    public EngineOptions withUsersXml(String xml) {
        return new EngineOptions(xml, dataFolder, port, secret, queryLog);
    }

    public EngineOptions withDataFolder(Path folder) {
        return new EngineOptions(usersXml, folder, port, secret, queryLog);
    }

    public EngineOptions withPort(int fixedPort) {
        return new EngineOptions(usersXml, dataFolder, fixedPort, secret, queryLog);
    }

    public EngineOptions withSecret(String fixedSecret) {
        return new EngineOptions(usersXml, dataFolder, port, fixedSecret, queryLog);
    }

    public EngineOptions withQueryLog(boolean on) {
        return new EngineOptions(usersXml, dataFolder, port, secret, on);
    }

    @Override
    public String toString() {
        return "EngineOptions[dataFolder=" + dataFolder + ", port=" + port + ", queryLog=" + queryLog + "]";
    }
}
