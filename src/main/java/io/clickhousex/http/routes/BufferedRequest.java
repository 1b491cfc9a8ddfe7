package io.clickhousex.http.routes;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clickhousex.core.CallContext;
import io.clickhousex.http.exchange.HttpRoute;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.io.ByteArrayInputStream;

/** A request whose body we have read, as the SDK's servlet expects to find it. */
final class BufferedRequest extends HttpServletRequestWrapper {
    private final ByteArrayInputStream body;
    private final CallContext scope;

    BufferedRequest(HttpServletRequest request, byte[] body, CallContext scope) {
        super(request);
        this.body = new ByteArrayInputStream(body);
        this.scope = scope;
    }

    CallContext scope() {
        return scope;
    }

    @Override
    public String getRequestURI() {
        return HttpRoute.MCP_PATH;
    }

    @Override
    public String getCharacterEncoding() {
        return UTF_8.name();
    }

    @Override
    public ServletInputStream getInputStream() {
        return new ServletInputStream() {
            @Override
            public int read() {
                return body.read();
            }

            @Override
            public int read(byte[] into, int offset, int length) {
                return body.read(into, offset, length);
            }

            @Override
            public boolean isFinished() {
                return body.available() == 0;
            }

            @Override
            public boolean isReady() {
                return true;
            }

            @Override
            public void setReadListener(ReadListener listener) {
                throw new IllegalStateException("The request is not asynchronous");
            }
        };
    }
}
