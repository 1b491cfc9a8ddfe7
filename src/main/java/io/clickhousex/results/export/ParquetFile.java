package io.clickhousex.results.export;

import io.clickhousex.clickhouse.rows.ByteSink;
import io.clickhousex.core.UserException;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;

/** Saves the engine's own Parquet. Its footer gives the row count, and shows that the file is whole. */
record ParquetFile(PendingFile file) implements ByteSink {
    /** "PAR1", which follows the footer's length. */
    private static final int MAGIC = 0x31524150;

    @Override
    public long take(InputStream result) throws IOException {
        try (OutputStream out = new BufferedOutputStream(file.restart(), 64 << 10)) {
            result.transferTo(out);
        }
        try {
            return footer().getNum_rows();
        } catch (IOException | IllegalArgumentException malformed) {
            throw new UserException(
                    "The server sent no whole Parquet file, so none was written. Try again, or export .csv.");
        }
    }

    FileMetaData footer() throws IOException {
        FileChannel channel = file.channel();
        ByteBuffer tail = ByteBuffer.allocate(2 * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        long footerEnd = channel.size() - tail.capacity();
        channel.read(tail, footerEnd);
        if (tail.getInt(Integer.BYTES) != MAGIC) {
            throw new IOException("No footer");
        }
        channel.position(footerEnd - tail.getInt(0));
        return Util.readFileMetaData(new BufferedInputStream(Channels.newInputStream(channel)), true);
    }
}
