package io.clickhousex.query.inputs;

import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.rows.ByteSink;
import io.clickhousex.clickhouse.rows.DiscardingSink;
import io.clickhousex.clickhouse.rows.ResultColumn;
import io.clickhousex.clickhouse.rows.TextResult;
import io.clickhousex.clickhouse.transport.QueryRequest;
import io.clickhousex.core.UserException;
import io.clickhousex.results.FileFaults;
import io.clickhousex.sql.InputTable;
import io.clickhousex.sql.ReadStatement;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.rules.ReadKind;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.compress.utils.BoundedSeekableByteChannelInputStream;
import org.apache.commons.io.function.Uncheck;

/** The private file that holds one input. On Unix it has no name once it is open, so even a crash leaves nothing. */
final class InputSpool implements ByteSink, AutoCloseable {
    private final FileChannel file;
    private final long maxBytes;
    private final String tooLarge;
    private long bytes;

    InputSpool(long maxBytes, String tooLarge) {
        this.maxBytes = maxBytes;
        this.tooLarge = tooLarge;
        try {
            file = FileChannel.open(
                    Files.createTempFile("mcp-clickhousex-input-", ""),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    /** Runs the read. The format Native keeps every value exact, whatever the two servers' settings and time zones. */
    InputTable fill(GatewayCall call, ReadStatement read, InputRequest request) {
        Map<String, String> columns = new LinkedHashMap<>();
        for (ResultColumn column : columns(call, read)) {
            if (columns.put(column.name(), column.type()) != null) {
                throw new UserException(
                        "Two of its columns are named " + SqlQuoting.name(column.name()) + ". Give one an alias.");
            }
        }
        List<String> notes = call.whole(read.kind() == ReadKind.SELECT ? read.asSubquery() : read, this);
        InputTable.Rows rows = new InputTable.Rows(
                QueryRequest.NATIVE, bytes, () -> new BoundedSeekableByteChannelInputStream(0, bytes, file));
        return new InputTable(
                request.name(),
                request.label(),
                "profile '" + call.profile().name() + "': " + request.sql(),
                columns,
                rows,
                notes);
    }

    @Override
    public long take(InputStream result) throws IOException {
        bytes = 0;
        byte[] buffer = new byte[64 << 10];
        for (int count = result.read(buffer); count >= 0; count = result.read(buffer)) {
            if (bytes + count > maxBytes) {
                throw new UserException(tooLarge);
            }
            append(ByteBuffer.wrap(buffer, 0, count));
        }
        return 0;
    }

    @Override
    public void close() {
        Uncheck.run(file::close);
    }

    /** SHOW and its like cannot be described, but cost little to run. */
    private static List<ResultColumn> columns(GatewayCall call, ReadStatement read) {
        if (read.kind() != ReadKind.SELECT) {
            return call.readAside(read, 1, DiscardingSink.ROWS).columns();
        }
        TextResult described = new TextResult();
        call.readPlan(read.describe(), described);
        return described.rows().stream()
                .map(row -> new ResultColumn(row.get(0), row.get(1)))
                .toList();
    }

    private void append(ByteBuffer chunk) {
        try {
            while (chunk.hasRemaining()) {
                bytes += file.write(chunk, bytes);
            }
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    private static UserException unwritable(IOException fault) {
        return new UserException("It cannot be saved in the temporary folder: " + FileFaults.cause(fault) + ".");
    }
}
