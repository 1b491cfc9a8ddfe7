package io.clickhousex.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A response that ends in the server's error, where one follows the data, so that it never passes for complete. */
final class ResponseBody extends InputStream {
    private static final int TAIL_BYTES = 32 << 10;
    private static final int MAX_SKIPPED_BYTES = 1 << 20;
    private static final String MARKER = "\r\n__exception__\r\n";

    /** How servers before the tagged trailer end a failed result. After a tab it is a cell, as in the query log. */
    private static final Pattern BARE_ERROR =
            Pattern.compile("(?<!\t)Code: \\d+\\. DB::(?:Net|Errno)?Exception: [^\t]*\\(version [^\n]*\\)\\s*\\z");

    private final InputStream in;
    private final Optional<String> tag;
    private byte[] tail = {};
    private int tailLength;
    private volatile long lastHeard = System.nanoTime();
    private volatile boolean finished;

    ResponseBody(InputStream in, Optional<String> tag) {
        this.in = in;
        this.tag = tag;
    }

    /** Whether the query is known to have ended, well or badly. */
    boolean isFinished() {
        return finished;
    }

    long lastHeard() {
        return lastHeard;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        int count;
        try {
            count = in.read(bytes, offset, length);
        } catch (IOException cutOff) {
            throwTrailingError(true);
            throw cutOff;
        }
        if (count < 0) {
            finished = true;
            throwTrailingError(false);
        } else {
            lastHeard = System.nanoTime();
            remember(bytes, offset, count);
        }
        return count;
    }

    /** Call when the data stopped making sense: reads on to the error that explains it, if there is one. */
    void seekError() throws IOException {
        readNBytes(MAX_SKIPPED_BYTES);
    }

    private void remember(byte[] bytes, int offset, int count) {
        int added = Math.min(count, TAIL_BYTES);
        int kept = Math.min(tailLength, TAIL_BYTES - added);
        if (tail.length < kept + added) {
            tail = Arrays.copyOf(tail, Math.min(TAIL_BYTES, 2 * (kept + added)));
        }
        System.arraycopy(tail, tailLength - kept, tail, 0, kept);
        System.arraycopy(bytes, offset + count - added, tail, kept, added);
        tailLength = kept + added;
    }

    private void throwTrailingError(boolean cutOff) {
        boolean endsInMarker = tailLength >= 2 && tail[tailLength - 2] == '\r';
        if (tag.isPresent() && !cutOff && !endsInMarker) {
            return;
        }
        String text = new String(tail, 0, tailLength, UTF_8);
        Optional<String> error = tag.isPresent() ? taggedError(text, tag.get()) : bareError(text);
        if (error.isPresent()) {
            finished = true;
            throw QueryFailure.afterData(error.get());
        }
    }

    private static Optional<String> taggedError(String text, String tag) {
        String opening = MARKER + tag + "\r\n";
        int start = text.indexOf(opening);
        if (start < 0) {
            return Optional.empty();
        }
        String rest = text.substring(start + opening.length());
        return Optional.of(rest.replaceFirst("\n\\d+ " + Pattern.quote(tag + MARKER) + "\\z", ""));
    }

    private static Optional<String> bareError(String text) {
        Matcher error = BARE_ERROR.matcher(text);
        return text.contains("(version ") && error.find() ? Optional.of(error.group()) : Optional.empty();
    }
}
