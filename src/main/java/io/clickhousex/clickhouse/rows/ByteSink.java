package io.clickhousex.clickhouse.rows;

import java.io.IOException;
import java.io.InputStream;

/** Takes a result in a format that the gateway does not read. */
public interface ByteSink {
    /**
     * Reads to the end, and returns the number of rows if the format tells it. Starts afresh each time, as a read may be tried again.
     *
     * @throws IOException only as {@code result} threw it
     */
    long take(InputStream result) throws IOException;
}
