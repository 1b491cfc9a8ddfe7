package io.clickhousex.http;

import static java.util.stream.Collectors.joining;

import io.clickhousex.testing.Eventually;
import io.clickhousex.testing.jar.HttpJar;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.List;

/** One nginx process on loopback, which takes its replicas in turn. {@code -Dnginx} names the program. */
record Nginx(Process process, URI url) implements AutoCloseable {
    private static final String CONFIG = """
            user %s %s;
            daemon off;
            master_process off;
            pid nginx.pid;
            events { worker_connections 1024; }
            http {
                access_log off;
                client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
                uwsgi_temp_path temp; scgi_temp_path temp;
                upstream mcp { %s keepalive 64; }
                server {
                    listen 127.0.0.1:%d;
                    location / {
                        proxy_pass http://mcp;
                        proxy_http_version 1.1;
                        proxy_set_header Connection "";
                        proxy_set_header Host $http_host;
                        proxy_buffering off;
                        proxy_read_timeout 610s;
                        client_max_body_size 16m;
                    }
                }
            }
            """;

    static Nginx start(Path folder, List<HttpJar> replicas) throws IOException {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        String servers = replicas.stream()
                .map(replica -> "server " + replica.url().getAuthority() + ";")
                .collect(joining(" "));
        // Under root, nginx otherwise wants a group that some systems lack.
        PosixFileAttributes own = Files.readAttributes(folder, PosixFileAttributes.class);
        Files.writeString(
                folder.resolve("nginx.conf"),
                CONFIG.formatted(own.owner().getName(), own.group().getName(), servers, port));
        Process process = new ProcessBuilder(
                        System.getProperty("nginx", "nginx"), "-p", folder + "/", "-c", "nginx.conf", "-e", "stderr")
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
        Eventually.holds("nginx listens", () -> !process.isAlive() || Files.exists(folder.resolve("nginx.pid")));
        if (!process.isAlive()) {
            throw new IOException(Files.readString(folder.resolve("log")));
        }
        return new Nginx(process, URI.create("http://127.0.0.1:" + port + "/mcp"));
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
