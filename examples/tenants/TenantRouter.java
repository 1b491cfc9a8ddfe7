package example;

import io.clickhousex.plugin.Interceptor;
import io.clickhousex.plugin.Refusal;
import io.clickhousex.plugin.Request;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Sends each tenant to its own server, login and database, as the file in {@code TENANTS_FILE} lists them. */
public final class TenantRouter implements Interceptor {
    private record Route(String host, String database, String user, String password) {}

    private final Map<String, Route> routes = new HashMap<>();

    /** A line is: tenant, host, database, user, and then the password to the line's end. */
    public TenantRouter() throws IOException {
        String file = Objects.requireNonNull(System.getenv("TENANTS_FILE"), "Set TENANTS_FILE.");
        List<String> lines =
                Files.readString(Path.of(file)).replace("\uFEFF", "").lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            String[] fields = lines.get(i).strip().split("\\s+", 5);
            if (fields[0].isEmpty() || fields[0].startsWith("#")) {
                continue;
            }
            if (fields.length < 5 || routes.containsKey(fields[0])) {
                throw new IOException("Line " + (i + 1) + " of TENANTS_FILE needs five fields and a new tenant.");
            }
            routes.put(fields[0], new Route(fields[1], fields[2], fields[3], fields[4]));
        }
    }

    @Override
    public void intercept(Request request) {
        String tenant = tenantOf(request);
        Route route = routes.get(tenant);
        if (route == null) {
            throw new Refusal("You belong to no tenant of this server. Ask its operator for access.");
        }
        request.connection()
                .host(route.host())
                .login(route.user(), route.password())
                .database(route.database());
        request.proceed();
    }

    private static String tenantOf(Request request) {
        if (!request.isRemote()) {
            return System.getenv().getOrDefault("TENANT", "");
        }
        // Without OAuth, only a gateway that sets this header itself may hold the token.
        List<String> header = request.headers().getOrDefault("x-tenant", List.of());
        return request.subject().orElse(header.size() == 1 ? header.get(0) : "");
    }
}
