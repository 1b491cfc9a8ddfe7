package io.clickhousex.bench;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.RawHttp;
import java.io.IOException;
import java.io.OutputStream;
import java.net.http.HttpRequest;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hc.client5.http.classic.methods.HttpPost;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.core5.http.io.entity.StringEntity;

/** The baseline: ClickHouse's own CSV over one kept connection, not parsed at all. */
final class DirectClient implements AutoCloseable {
    private final CloseableHttpClient http = HttpClients.createMinimal();
    private final HttpRequest target;

    DirectClient(String dsn) {
        target = RawHttp.request(dsn, "", Map.of("wait_end_of_query", "0"));
    }

    long time(String sql) throws IOException {
        long start = System.nanoTime();
        send(sql, OutputStream.nullOutputStream());
        return System.nanoTime() - start;
    }

    long timeToFile(String sql, Path file, boolean sync) throws IOException {
        long start = System.nanoTime();
        try (FileChannel out = FileChannel.open(file, CREATE_NEW, WRITE)) {
            send(sql, Channels.newOutputStream(out));
            if (sync) {
                out.force(false);
            }
        }
        long nanos = System.nanoTime() - start;
        Files.delete(file);
        return nanos;
    }

    @Override
    public void close() throws IOException {
        http.close();
    }

    private void send(String sql, OutputStream out) throws IOException {
        HttpPost post = new HttpPost(target.uri());
        target.headers().map().forEach((name, values) -> post.setHeader(name, values.get(0)));
        post.setEntity(new StringEntity(sql + " FORMAT CSVWithNames"));
        int status = http.execute(post, response -> {
            response.getEntity().getContent().transferTo(out);
            return response.getCode();
        });
        assertThat(status).isEqualTo(200);
    }
}
