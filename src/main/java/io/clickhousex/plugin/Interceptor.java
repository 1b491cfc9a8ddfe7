package io.clickhousex.plugin;

/**
 * What a plugin implements, with a public constructor that takes nothing, and lists in {@code
 * META-INF/services/io.clickhousex.plugin.Interceptor}. One instance serves all requests, many of them at once.
 */
public interface Interceptor {
    /**
     * Calls {@link Request#proceed}, or throws a {@link Refusal}. Anything else fails the request: the exception goes to
     * the server's log, and not to the caller.
     */
    void intercept(Request request) throws Exception;
}
