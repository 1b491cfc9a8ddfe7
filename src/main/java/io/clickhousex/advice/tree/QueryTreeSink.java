package io.clickhousex.advice.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clickhousex.clickhouse.rows.ResultColumn;
import io.clickhousex.clickhouse.rows.RowSink;
import io.clickhousex.core.UserException;
import java.io.ByteArrayOutputStream;
import java.util.List;

/** The lines of a query tree in bounded memory. A line can be huge, as it holds the value of a constant. */
final class QueryTreeSink implements RowSink {
    private static final int MAX_LINE_BYTES = 64 << 10;
    private static final int MAX_BYTES = 2 << 20;

    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private int lineBytes;

    public String text() {
        return bytes.toString(UTF_8);
    }

    @Override
    public void columns(List<ResultColumn> columns) {
        bytes.reset();
        lineBytes = 0;
    }

    @Override
    public void part(byte[] part, int from, int to) {
        int kept = Math.min(to - from, MAX_LINE_BYTES - lineBytes);
        bytes.write(part, from, kept);
        lineBytes += kept;
    }

    @Override
    public void cell(byte[] part, int from, int to) {
        part(part, from, to);
    }

    @Override
    public void nullCell() {}

    @Override
    public boolean endRow() {
        if (bytes.size() > MAX_BYTES) {
            throw new UserException("The query tree is too large to check.");
        }
        bytes.write('\n');
        lineBytes = 0;
        return true;
    }

    @Override
    public RowSink totals() {
        return this;
    }
}
