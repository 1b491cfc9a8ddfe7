package io.clickhousex.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clickhousex.testing.Eventually;
import io.clickhousex.testing.jar.HttpJar;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;

/** A bare connection to the JAR, for what an HTTP client would not send. */
public record BareConnection(Socket socket) implements AutoCloseable {
    static BareConnection to(HttpJar jar) throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), jar.url().getPort());
        socket.setSoTimeout((int) Eventually.PATIENCE.toMillis());
        return new BareConnection(socket);
    }

    public static int status(HttpJar jar, String... lines) throws IOException {
        try (BareConnection wire = to(jar)) {
            wire.send(String.join("\r\n", lines) + "\r\n\r\n");
            return Integer.parseInt(wire.readThrough("\r\n").split(" ", -1)[1]);
        }
    }

    void send(String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(UTF_8));
    }

    /** Stops early if the connection ends. */
    String readThrough(String end) throws IOException {
        return readThrough(socket.getInputStream(), end);
    }

    public static String readThrough(InputStream in, String end) throws IOException {
        StringBuilder text = new StringBuilder();
        for (int next = in.read(); next >= 0; next = in.read()) {
            if (text.append((char) next).toString().endsWith(end)) {
                break;
            }
        }
        return text.toString();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
