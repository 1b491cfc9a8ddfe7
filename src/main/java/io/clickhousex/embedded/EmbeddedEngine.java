package io.clickhousex.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clickhousex.config.input.Environment;
import io.clickhousex.config.input.PercentEncoding;
import io.clickhousex.core.UserException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.apache.commons.io.function.Uncheck;

/** A real ClickHouse in a child process, serving HTTP on loopback to whoever knows its secret path. */
public final class EmbeddedEngine implements AutoCloseable {
    private final EngineProcess child;
    private final String secret;

    private EmbeddedEngine(EngineProcess child, String secret) {
        this.child = child;
        this.secret = secret;
    }

    /** Fetches the library first if this machine lacks it. */
    public static EmbeddedEngine start(Environment env, EngineOptions options, Consumer<String> progress) {
        return start(EngineLibrary.locate(env, progress), options);
    }

    /** Returns once the engine is listening. */
    public static EmbeddedEngine start(Path library, EngineOptions options) {
        try {
            return new EmbeddedEngine(EngineProcess.start(library, options), options.secret());
        } catch (IOException e) {
            throw new UserException(
                    "The embedded engine could not be set up: " + e + ". Check that its folder is writable.");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new UserException("The start of the embedded engine was interrupted. Try again.");
        }
    }

    /** An ordinary DSN. Its {@code proxy_path} is the secret, so treat it like a password. */
    public String dsn(String user, String password, String database) {
        return "http://%s:%s@127.0.0.1:%s/%s?proxy_path=%s"
                .formatted(
                        PercentEncoding.encode(user),
                        PercentEncoding.encode(password),
                        port(),
                        PercentEncoding.encode(database),
                        secret);
    }

    public String dsn(String user, String password) {
        return dsn(user, password, "default");
    }

    /** Runs one set-up statement with full rights and no guard, so never pass it a caller's SQL. Returns TSV. */
    public String execute(String sql) {
        URI uri = URI.create("http://127.0.0.1:" + port() + "/" + secret + "?wait_end_of_query=1");
        if (!isAlive()) {
            // Another program may hold the port by now.
            throw new UserException("The embedded engine has stopped. Start it again.");
        }
        try {
            var http = (HttpURLConnection) uri.toURL().openConnection(Proxy.NO_PROXY);
            byte[] body = sql.getBytes(UTF_8);
            http.setDoOutput(true);
            // A streamed request is never sent twice.
            http.setFixedLengthStreamingMode(body.length);
            try (OutputStream out = http.getOutputStream()) {
                out.write(body);
            }
            boolean succeeded = http.getResponseCode() == HttpURLConnection.HTTP_OK;
            try (InputStream in = succeeded ? http.getInputStream() : http.getErrorStream()) {
                String reply = in == null ? "" : new String(in.readAllBytes(), UTF_8);
                if (!succeeded) {
                    throw new UserException("The embedded engine refused a statement: " + reply.strip());
                }
                return reply;
            }
        } catch (IOException e) {
            throw new UserException("The embedded engine did not answer. Start it again.");
        }
    }

    public int port() {
        return child.port();
    }

    public long pid() {
        return child.process().pid();
    }

    public boolean isAlive() {
        return child.process().isAlive();
    }

    /** The private folder, which goes with the engine. */
    public Path folder() {
        return child.folder();
    }

    /** Returns once the child and its private folder are gone. A lasting data folder stays. */
    @Override
    public void close() {
        Uncheck.run(child::stop);
    }
}
