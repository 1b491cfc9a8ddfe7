package io.clickhousex.testing;

import java.util.function.Function;
import org.testcontainers.clickhouse.ClickHouseContainer;
import org.testcontainers.images.builder.Transferable;
import org.testcontainers.utility.DockerImageName;

/** ClickHouse in Docker, with the test logins. Testcontainers removes it when the test JVM ends. */
final class ContainerServer {
    private static final int HTTP_PORT = 8123;

    private ContainerServer() {}

    /** Returns the DSN of each login. */
    static Function<Login, String> start(String image) {
        var name = DockerImageName.parse(image).asCompatibleSubstituteFor("clickhouse/clickhouse-server");
        ClickHouseContainer container = new ClickHouseContainer(name)
                .withCopyToContainer(Transferable.of(Login.usersXml()), "/etc/clickhouse-server/users.d/logins.xml");
        container.start();
        String address = container.getHost() + ":" + container.getMappedPort(HTTP_PORT);
        return login -> "http://" + login.user() + ":" + Login.PASSWORD + "@" + address + "/default";
    }
}
