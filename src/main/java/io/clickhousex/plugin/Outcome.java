package io.clickhousex.plugin;

/** How a request ended. The server implements this, and may add methods. */
public interface Outcome {
    boolean isError();

    /** A tool's result, a resource's content, or the error. Empty for other methods. */
    String text();
}
