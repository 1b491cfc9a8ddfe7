package io.clickhousex.soak;

import io.clickhousex.embedded.EmbeddedEngine;
import io.clickhousex.embedded.EngineOptions;
import io.clickhousex.testing.EngineRestarts;
import io.clickhousex.testing.Eventually;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.TestClickHouse;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;

/** An engine that comes back at the same address, with the same data. */
final class RestartableEngine implements AutoCloseable {
    private final EngineOptions options;
    private final AtomicInteger epoch = new AtomicInteger();
    private volatile EmbeddedEngine engine;

    RestartableEngine(Path data) {
        EngineOptions first =
                EngineRestarts.withDataFolder(EngineOptions.defaults().withUsersXml(Login.usersXml()), data);
        engine = EmbeddedEngine.start(TestClickHouse.library(), first);
        options = EngineRestarts.withPort(first, engine.port());
    }

    String dsn(Login login) {
        return engine.dsn(login.user(), Login.PASSWORD);
    }

    String query(String sql) {
        return engine.execute(sql).strip();
    }

    void restart(boolean crash) {
        epoch.incrementAndGet();
        if (crash) {
            ProcessHandle.of(engine.pid()).orElseThrow().destroyForcibly();
            Eventually.holds("the engine is dead", () -> !engine.isAlive());
        }
        engine.close();
        engine = EmbeddedEngine.start(TestClickHouse.library(), options);
        epoch.incrementAndGet();
    }

    /** Odd during a restart. */
    int epoch() {
        return epoch.get();
    }

    boolean wasDownSince(int earlierEpoch) {
        return earlierEpoch % 2 == 1 || earlierEpoch != epoch();
    }

    @Override
    public void close() {
        engine.close();
    }
}
