package io.clickhousex.http.signin;

import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.config.Config;
import io.clickhousex.config.input.Environment;
import io.clickhousex.config.setting.SignInProvider;
import io.clickhousex.http.RemoteServer;
import io.clickhousex.tools.api.Toolbox;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** Two servers in this process that share a folder, and the provider that they send people to. */
final class SignInReplicas implements AutoCloseable {
    final ProviderStandIn provider;

    private final Path home;
    private final Map<String, String> variables = new HashMap<>();
    private final List<Runnable> stops = new ArrayList<>();
    private final List<URI> urls = new CopyOnWriteArrayList<>();

    /** Each setting is written as in {@code OAUTH_ALLOW=@example.com}. */
    SignInReplicas(SignInProvider kind, Path home, String... settings) throws IOException {
        this.home = home;
        provider = new ProviderStandIn(kind);
        variables.putAll(provider.variables());
        variables.put("HOME", home.toString());
        set("PORT=0", "PUBLIC_URL=" + SigningInHost.RESOURCE);
        restart(settings);
    }

    SigningInHost host() {
        return new SigningInHost(urls);
    }

    Config config() {
        return Config.ofVariables(new Environment(variables));
    }

    List<Path> files() throws IOException {
        try (Stream<Path> files = Files.walk(home)) {
            return files.filter(Files::isRegularFile).toList();
        }
    }

    void restart(String... changes) {
        stop();
        set(changes);
        for (int i = 0; i < 2; i++) {
            Gateways gateways = new Gateways(config());
            RemoteServer server = RemoteServer.start(config(), Toolbox.of("", List.of()), gateways, patience -> {});
            stops.add(() -> {
                server.stop();
                gateways.close();
            });
            urls.add(URI.create(server.url()));
        }
    }

    @Override
    public void close() {
        stop();
        provider.close();
    }

    private void set(String... settings) {
        for (String setting : settings) {
            variables.put("MCP_CLICKHOUSE_HTTP_" + setting.split("=", 2)[0], setting.split("=", 2)[1]);
        }
    }

    private void stop() {
        stops.parallelStream().forEach(Runnable::run);
        stops.clear();
        urls.clear();
    }
}
