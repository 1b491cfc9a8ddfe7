package io.clickhousex.testing;

import java.util.function.Function;
import org.testcontainers.clickhouse.ClickHouseContainer;
import org.testcontainers.images.builder.Transferable;
import org.testcontainers.utility.DockerImageName;

/** ClickHouse in Docker, with the test logins. Testcontainers removes it when the test JVM ends. */
public final class ContainerServer {
    private static final int HTTP_PORT = 8123;

    private ContainerServer() {}

    /** Returns the DSN of each login. */
    static Function<Login, String> start(String image) {
        ClickHouseContainer container = container(image);
        container.start();
        return login -> dsn(container, login);
    }

    /** It is yet to be started. */
    public static ClickHouseContainer container(String image) {
        var name = DockerImageName.parse(image).asCompatibleSubstituteFor("clickhouse/clickhouse-server");
        // Servers before 25.7 know that grant only by its older name.
        String logins = Login.usersXml().replace("READ ON REMOTE", "REMOTE ON *.*");
        return new ClickHouseContainer(name)
                .withCopyToContainer(Transferable.of(logins), "/etc/clickhouse-server/users.d/logins.xml");
    }

    public static String dsn(ClickHouseContainer container, Login login) {
        return "http://" + login.user() + ":" + Login.PASSWORD + "@" + container.getHost() + ":"
                + container.getMappedPort(HTTP_PORT) + "/default";
    }
}
