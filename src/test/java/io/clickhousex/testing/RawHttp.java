package io.clickhousex.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/** ClickHouse's HTTP interface with none of the product in between, so that tests have an independent witness. */
public final class RawHttp {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private RawHttp() {}

    /** Of the DSN's options only {@code proxy_path} is used. Throws with the server's message on an error. */
    public static String query(String dsn, String sql, Map<String, String> urlParameters) {
        try {
            HttpResponse<String> response =
                    HTTP.send(request(dsn, sql, urlParameters), HttpResponse.BodyHandlers.ofString(UTF_8));
            if (response.statusCode() != 200) {
                throw new IllegalStateException(response.body().strip());
            }
            return response.body();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    public static HttpRequest request(String dsn, String sql, Map<String, String> urlParameters) {
        URI server = URI.create(dsn);
        String login = Objects.requireNonNullElse(server.getUserInfo(), "default");
        byte[] credentials = (login.contains(":") ? login : login + ":").getBytes(UTF_8);
        return HttpRequest.newBuilder(endpoint(server, urlParameters))
                .header("Authorization", "Basic " + Base64.getEncoder().encodeToString(credentials))
                .timeout(Duration.ofMinutes(2))
                .POST(HttpRequest.BodyPublishers.ofString(sql))
                .build();
    }

    private static URI endpoint(URI server, Map<String, String> urlParameters) {
        // Buffered on the server, so that an error after the first rows still sets the status.
        Map<String, String> parameters = new LinkedHashMap<>(Map.of("wait_end_of_query", "1"));
        String database = server.getPath().replace("/", "");
        if (!database.isEmpty()) {
            parameters.put("database", database);
        }
        parameters.putAll(urlParameters);
        String query = parameters.entrySet().stream()
                .map(entry -> encode(entry.getKey()) + "=" + encode(entry.getValue()))
                .collect(joining("&"));
        boolean tls = server.getScheme().endsWith("s");
        int port = server.getPort() != -1 ? server.getPort() : tls ? 8443 : 8123;
        return URI.create(
                (tls ? "https://" : "http://") + server.getHost() + ":" + port + "/" + proxyPath(server) + "?" + query);
    }

    private static String proxyPath(URI server) {
        for (String option :
                Objects.requireNonNullElse(server.getRawQuery(), "").split("&", -1)) {
            if (option.startsWith("proxy_path=")) {
                return URLDecoder.decode(option.substring("proxy_path=".length()), UTF_8)
                        .replaceFirst("^/", "");
            }
        }
        return "";
    }

    static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }
}
