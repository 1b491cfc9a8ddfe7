package io.clickhousex.results.export;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;

/** A pending file as a stream. Its faults are unchecked, so that none passes for the connection's. */
final class CappedOutput extends OutputStream {
    private final PendingFile file;

    /** Empties the file. */
    CappedOutput(PendingFile file) {
        this.file = file;
        try {
            file.channel().truncate(0);
        } catch (IOException e) {
            throw PendingFile.unwritable(e);
        }
    }

    @Override
    public void write(int single) {
        write(new byte[] {(byte) single}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        try {
            Channels.newOutputStream(file.channel()).write(bytes, offset, length);
            file.requireRoom();
        } catch (IOException e) {
            throw PendingFile.unwritable(e);
        }
    }
}
