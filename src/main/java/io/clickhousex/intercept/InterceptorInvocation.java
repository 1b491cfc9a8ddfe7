package io.clickhousex.intercept;

import io.clickhousex.core.CallContext;
import io.clickhousex.core.Confirmation;
import io.clickhousex.core.Json;
import io.clickhousex.core.RemoteCaller;
import io.clickhousex.core.Requester;
import io.clickhousex.core.UserException;
import io.clickhousex.plugin.Connection;
import io.clickhousex.plugin.Interceptor;
import io.clickhousex.plugin.Outcome;
import io.clickhousex.plugin.Refusal;
import io.clickhousex.plugin.Request;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One interceptor's turn at a request. */
final class InterceptorInvocation<T> implements Request {
    private final Thread thread = Thread.currentThread();
    private final ClassLoader outerLoader = thread.getContextClassLoader();
    private final InterceptedCall<T> intercepted;
    private final CallContext call;
    private final Function<CallContext, T> rest;
    private final ConnectionChanges overrides;
    private boolean mayProceed = true;

    /** A result or an exception, kept out of the interceptor's reach so that it can neither swallow nor forge it. */
    private @Nullable Supplier<T> proceeded;

    InterceptorInvocation(InterceptedCall<T> intercepted, CallContext call, Function<CallContext, T> rest) {
        this.intercepted = intercepted;
        this.call = call;
        this.rest = rest;
        overrides = new ConnectionChanges(call.connection());
    }

    T take(Interceptor interceptor) {
        String name = interceptor.getClass().getName();
        // A plugin's libraries find their own services through this.
        thread.setContextClassLoader(interceptor.getClass().getClassLoader());
        try {
            interceptor.intercept(this);
        } catch (Refusal refusal) {
            throw new PluginChain.Stopped(String.valueOf(refusal.getMessage()));
        } catch (Throwable fault) {
            System.err.println("Warning: the interceptor " + name + " failed.");
            fault.printStackTrace();
            throw failed();
        } finally {
            mayProceed = false;
            thread.setContextClassLoader(outerLoader);
        }
        if (proceeded == null) {
            System.err.println("Warning: the interceptor " + name + " returned without proceeding or refusing.");
            throw failed();
        }
        return proceeded.get();
    }

    @Override
    public Outcome proceed() {
        if (!Thread.currentThread().equals(thread) || !mayProceed) {
            throw new IllegalStateException("A request proceeds once, on the thread of its interceptor.");
        }
        mayProceed = false;
        ClassLoader own = thread.getContextClassLoader();
        thread.setContextClassLoader(outerLoader);
        try {
            T result = rest.apply(call.withConnection(overrides.seal()));
            proceeded = () -> result;
            return new Seen(
                    intercepted.isError().test(result), () -> intercepted.text().apply(result));
        } catch (RuntimeException e) {
            proceeded = () -> {
                throw e;
            };
            return new Seen(true, () -> describe(e));
        } finally {
            thread.setContextClassLoader(own);
        }
    }

    @Override
    public String method() {
        return intercepted.method();
    }

    @Override
    public String name() {
        return intercepted.name();
    }

    @Override
    public Map<String, ?> arguments() {
        return Json.MAPPER.convertValue(
                intercepted.arguments(),
                Json.MAPPER.getTypeFactory().constructMapType(LinkedHashMap.class, String.class, Object.class));
    }

    @Override
    public boolean isRemote() {
        return call.requester().remote();
    }

    @Override
    public Optional<String> subject() {
        return call.requester().subject().map(Requester.Subject::name);
    }

    @Override
    public Optional<String> account() {
        return call.requester().account().map(RemoteCaller.Account::user);
    }

    @Override
    public Map<String, List<String>> headers() {
        return call.requester().headers();
    }

    @Override
    public Connection connection() {
        return overrides;
    }

    /** The exception stays in the log, since it may quote another tenant's secret. */
    private static PluginChain.Stopped failed() {
        return new PluginChain.Stopped("A plugin of this server failed. Ask its operator to read the log.");
    }

    private record Seen(boolean isError, Supplier<String> lazyText) implements Outcome {
        @Override
        public String text() {
            return lazyText.get();
        }
    }

    private static String describe(RuntimeException e) {
        if (e instanceof UserException failure) {
            return failure.getMessage();
        }
        return e instanceof Confirmation.Pending
                ? "Not run yet: the user is being asked to approve it."
                : "The server could not finish the call.";
    }
}
