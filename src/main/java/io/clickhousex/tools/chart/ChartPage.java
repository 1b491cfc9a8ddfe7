package io.clickhousex.tools.chart;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clickhousex.core.Json;
import io.clickhousex.core.MemoryBudget;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.lang3.StringUtils;

/** The view as one HTML document, with its script and the chart library inside. */
final class ChartPage {
    /** For the library, the rows, and the copies that writing a reply makes of them. */
    static final long HEAP_BYTES = 24L << 20;

    /** The version is that of the dependency in pom.xml. */
    private static final String LIBRARY = "/META-INF/resources/webjars/echarts/5.3.1/dist/echarts.min.js";

    private ChartPage() {}

    /** For a host, which sends the chart later. */
    static String view(MemoryBudget.Lease memory) {
        memory.holdAtLeast(HEAP_BYTES);
        return page("null");
    }

    /** Without a {@code <}, no value can end the script element that holds it. */
    static String holding(Map<String, Object> chart) {
        return page(Json.write(chart).replace("<", "\\u003c"));
    }

    private static String page(String chartJson) {
        return StringUtils.replaceEach(
                resource("view.html"),
                new String[] {"/*chart*/", "/*library*/", "/*options*/", "/*view*/"},
                new String[] {chartJson, resource(LIBRARY), resource("options.js"), resource("view.js")});
    }

    private static String resource(String name) {
        try (InputStream in = Objects.requireNonNull(ChartPage.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
