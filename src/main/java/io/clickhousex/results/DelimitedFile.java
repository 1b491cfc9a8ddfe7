package io.clickhousex.results;

import io.clickhousex.clickhouse.rows.ResultColumn;
import io.clickhousex.clickhouse.rows.RowSink;
import io.clickhousex.core.UserException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.List;
import java.util.function.Function;

/** A result on its way to a text file of limited size. Its totals go into the reply instead. */
public abstract class DelimitedFile implements RowSink {
    final FileBuffer out;
    final long maxBytes;
    CellDecoder decoder = new CellDecoder(List.of());
    int column;
    private TotalsLine totals = new TotalsLine(decoder);

    /** The file is empty, open for reading and writing, and the caller's to close. */
    DelimitedFile(FileChannel file, long maxBytes, Function<IOException, UserException> wording) {
        out = new FileBuffer(file, wording);
        this.maxBytes = maxBytes;
    }

    /** Starts afresh, as a read may be tried again. */
    @Override
    public void columns(List<ResultColumn> columns) {
        decoder = new CellDecoder(columns);
        totals = new TotalsLine(decoder);
        column = 0;
        out.truncate(0);
    }

    @Override
    public RowSink totals() {
        return totals.sink();
    }

    /** Call once, after the read has succeeded. The file is then on disk, and the body is its size. */
    public RenderedResult<Long> complete() {
        out.finish();
        return totals.finish(out.size());
    }

    boolean isOverLimit() {
        return out.size() > maxBytes;
    }
}
