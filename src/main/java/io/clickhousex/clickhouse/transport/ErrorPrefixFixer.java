package io.clickhousex.clickhouse.transport;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.EntityDetails;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.HttpResponseInterceptor;
import org.apache.hc.core5.http.io.entity.InputStreamEntity;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.jspecify.annotations.Nullable;

/**
 * The driver drops an error unless it is a plain {@code DB::Exception}, which those of files and networks are not. It
 * also hides an error's headers, so the count of written rows travels in the text, to {@link QueryFailure}.
 */
final class ErrorPrefixFixer implements HttpResponseInterceptor {
    private static final int OPENING_BYTES = 100;
    private static final Pattern WRITTEN_ROWS = Pattern.compile("\"written_rows\":\"(\\d{1,18})\"");
    private static final String ANY_OPENING =
            "^(Code: \\d+\\. DB::\\w*Exception: |(Poco::Exception|std::exception)\\. Code: \\d+, (e\\.code\\(\\) = \\d+, )?)";

    @Override
    public void process(HttpResponse response, @Nullable EntityDetails details, HttpContext context)
            throws IOException {
        Header code = response.getFirstHeader("X-ClickHouse-Exception-Code");
        if (code == null
                || !code.getValue().matches("\\d+")
                || response.containsHeader("Content-Encoding")
                || !(response instanceof ClassicHttpResponse answer && details instanceof HttpEntity entity)) {
            return;
        }
        InputStream body = entity.getContent();
        String opening = new String(body.readNBytes(OPENING_BYTES), ISO_8859_1)
                .replaceFirst(
                        ANY_OPENING,
                        "Code: " + code.getValue() + ". DB::Exception: [written_rows=" + writtenRows(response) + "] ");
        InputStream whole = new SequenceInputStream(new ByteArrayInputStream(opening.getBytes(ISO_8859_1)), body);
        answer.setEntity(new InputStreamEntity(whole, null));
    }

    private static String writtenRows(HttpResponse response) {
        Header summary = response.getLastHeader("X-ClickHouse-Summary");
        Matcher count = WRITTEN_ROWS.matcher(summary == null ? "" : summary.getValue());
        return count.find() ? count.group(1) : "?";
    }
}
