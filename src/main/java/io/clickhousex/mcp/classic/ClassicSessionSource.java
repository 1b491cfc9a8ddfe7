package io.clickhousex.mcp.classic;

import io.clickhousex.mcp.SdkDefaults;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpServerSession;
import io.modelcontextprotocol.spec.McpServerTransport;
import io.modelcontextprotocol.spec.McpServerTransportProvider;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** Stands where the SDK expects a transport, and opens sessions whose messages go to a callback as objects. */
public final class ClassicSessionSource implements McpServerTransportProvider {
    private McpServerSession.@Nullable Factory factory;

    ClassicSessionSource() {}

    /** The callback must not block. */
    public McpServerSession open(Consumer<McpSchema.JSONRPCMessage> send) {
        return Objects.requireNonNull(factory).create(new CallbackTransport(send));
    }

    @Override
    public void setSessionFactory(McpServerSession.Factory given) {
        factory = given;
    }

    /** The lists never change, so there is nothing to tell. */
    @Override
    public Mono<Void> notifyClients(String method, Object params) {
        return Mono.empty();
    }

    @Override
    public Mono<Void> closeGracefully() {
        return Mono.empty();
    }

    private record CallbackTransport(Consumer<McpSchema.JSONRPCMessage> send) implements McpServerTransport {
        @Override
        public Mono<Void> sendMessage(McpSchema.JSONRPCMessage message) {
            return Mono.fromRunnable(() -> send.accept(message));
        }

        @Override
        public <T> T unmarshalFrom(Object data, TypeRef<T> type) {
            return SdkDefaults.MAPPER.convertValue(data, type);
        }

        @Override
        public Mono<Void> closeGracefully() {
            return Mono.empty();
        }
    }
}
