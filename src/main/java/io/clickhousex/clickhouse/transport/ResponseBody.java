package io.clickhousex.clickhouse.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** A response that ends in the server's error, where one follows the data, so that it never passes for complete. */
public final class ResponseBody extends InputStream {
    private static final int TAIL_BYTES = 32 << 10;
    private static final int MAX_SKIPPED_BYTES = 1 << 20;
    private static final String MARKER = "\r\n__exception__\r\n";

    /** Servers from 24.11 to 25.10 write this before the message. Earlier ones write the message alone. */
    private static final String UNTAGGED_MARKER = "__exception__\r\n";

    private static final Pattern MESSAGE_END = Pattern.compile("\\(version \\d[^\n\t]{0,80}\\)\\s{0,4}\n\\z");
    private static final Pattern MESSAGE_START =
            Pattern.compile("(?:Poco::Exception\\. |std::exception\\. )?Code: \\d+[.,] ");
    private static final Pattern MESSAGE_AT_LINE_START =
            Pattern.compile("(?s).*^(" + MESSAGE_START + ".*)", Pattern.MULTILINE);

    /** What it means when an untagged body ends as an error message does. */
    public enum Lookalike {
        ERROR,
        /** The last column could hold such a text, as that of the query log does. */
        ERROR_OR_ROW,
        /** The server sent nothing before the query had succeeded. */
        ROW
    }

    private final InputStream in;
    private final Optional<String> tag;
    private Lookalike lookalike = Lookalike.ERROR;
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

    public void takeLookalikeFor(Lookalike meaning) {
        lookalike = meaning;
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
        lookalike = Lookalike.ERROR;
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
        Optional<String> marked = tag.isPresent() ? taggedError(text, tag.get()) : markedError(text);
        if (marked.isPresent()) {
            finished = true;
            throw QueryFailure.afterData(marked.get());
        }
        if (tag.isEmpty() && (cutOff || lookalike != Lookalike.ROW)) {
            Optional<String> bare = bareError(text);
            if (bare.isPresent()) {
                finished = true;
                throw !cutOff && lookalike == Lookalike.ERROR_OR_ROW
                        ? QueryFailure.orLastRow(bare.get())
                        : QueryFailure.afterData(bare.get());
            }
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

    /** No row holds a bare carriage return, and no Parquet file ends in a line feed. */
    private static Optional<String> markedError(String text) {
        int marker = text.indexOf(UNTAGGED_MARKER);
        return marker >= 0 && text.endsWith("\n")
                ? Optional.of(text.substring(marker + UNTAGGED_MARKER.length()))
                : Optional.empty();
    }

    /** The message may span lines, hold tabs, start within a row, or be longer than the tail that is kept. */
    private Optional<String> bareError(String text) {
        if (!MESSAGE_END.matcher(StringUtils.right(text, 100)).find()) {
            return Optional.empty();
        }
        Matcher atLineStart = MESSAGE_AT_LINE_START.matcher(text);
        if (atLineStart.matches()) {
            return Optional.of(atLineStart.group(1));
        }
        Matcher anywhere = MESSAGE_START.matcher(text);
        return anywhere.find()
                ? Optional.of(text.substring(anywhere.start()))
                : Optional.of(text).filter(all -> tailLength == TAIL_BYTES);
    }
}
