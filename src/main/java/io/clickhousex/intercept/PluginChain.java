package io.clickhousex.intercept;

import io.clickhousex.core.CallContext;
import io.clickhousex.core.Requester;
import io.clickhousex.core.UserException;
import io.clickhousex.plugin.Interceptor;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/** The interceptors, outermost first. */
public record PluginChain(List<Interceptor> interceptors) {
    /** Throws a {@link UserException} unless each JAR yields an interceptor, since one may be all that keeps tenants apart. */
    public static PluginChain load(List<Path> jars) {
        return new PluginChain(
                jars.stream().flatMap(jar -> PluginJar.load(jar).stream()).toList());
    }

    /** Throws as {@link #load} does, as far as can be told without starting them. */
    public static void check(List<Path> jars) {
        jars.forEach(PluginJar::check);
    }

    /** A request that an interceptor turns away, or fails. */
    public static final class Stopped extends UserException {
        Stopped(String message) {
            super(message);
        }
    }

    /** Returns or throws as the task's work does, unless it throws {@link Stopped}. */
    public <T> T around(InterceptedCall<T> intercepted, CallContext call) {
        return from(0, intercepted, call, intercepted.work());
    }

    /** As {@link #around}, for a write, whose caller must not take a late refusal to mean that nothing happened. */
    public <T> T aroundWrite(InterceptedCall<T> intercepted, CallContext call) {
        AtomicBoolean began = new AtomicBoolean();
        try {
            return from(0, intercepted, call, routed -> {
                began.set(true);
                return intercepted.work().apply(routed);
            });
        } catch (Stopped stopped) {
            throw began.get()
                    ? new Stopped(stopped.getMessage() + " The statement may already have run: check before you retry.")
                    : stopped;
        }
    }

    /** Why a request with a fixed answer, such as {@code tools/list}, is refused. The other two are seen as they run. */
    public Optional<String> objection(String method, Requester requester) {
        if (method.equals("tools/call") || method.equals("resources/read")) {
            return Optional.empty();
        }
        try {
            around(new InterceptedCall<>(method, "", call -> "", Function.identity()), CallContext.of(requester));
            return Optional.empty();
        } catch (Stopped stopped) {
            return Optional.of(stopped.getMessage());
        }
    }

    private <T> T from(int index, InterceptedCall<T> intercepted, CallContext call, Function<CallContext, T> work) {
        return index == interceptors.size()
                ? work.apply(call)
                : new InterceptorInvocation<>(intercepted, call, routed -> from(index + 1, intercepted, routed, work))
                        .take(interceptors.get(index));
    }
}
