package io.clickhousex.catalog.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.core.Json;
import io.clickhousex.testing.ToolCaller;
import io.clickhousex.tools.api.ToolReply;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** An embedded profile on a temporary folder, for one test class to save files in, read them and export to. */
final class FileProfile implements BeforeAllCallback, AfterAllCallback {
    static final String CSV =
            "id,day,city,amount\n1,2026-01-02,Zürich,1234.5\n2,2026-02-13,Paris,20.25\n3,2026-03-04,Rome,7.75\n";
    static final String TSV = CSV.replace(',', '\t');
    static final String JSON = """
            {"id": 1, "day": "2026-01-02", "city": "Zürich", "amount": 1234.5}
            {"id": 2, "day": "2026-02-13", "city": "Paris", "amount": 20.25}
            {"id": 3, "day": "2026-03-04", "city": "Rome", "amount": 7.75}
            """;
    static final String BOM = Character.toString(0xFEFF);

    private Path folder;
    private ToolCaller tools;

    @Override
    public void beforeAll(ExtensionContext context) throws IOException {
        folder = Files.createTempDirectory("mcp-clickhousex-files-");
        tools = new ToolCaller("chdb://?files=" + folder, Map.of("export_dir", folder.toString()));
    }

    @Override
    public void afterAll(ExtensionContext context) throws IOException {
        tools.close();
        PathUtils.deleteDirectory(folder);
    }

    Path folder() {
        return folder;
    }

    ToolCaller tools() {
        return tools;
    }

    String data(String sql) {
        return tools.call("run_query", Map.of("sql", sql)).field("data");
    }

    /** The error, or the notes. */
    String said(String sql) {
        ToolReply reply = tools.reply("run_query", Map.of("sql", sql));
        String text = reply.texts().get(0);
        return reply.isError()
                ? text
                : Json.tree(text)
                        .path("notes")
                        .valueStream()
                        .map(JsonNode::asText)
                        .collect(Collectors.joining("\n"));
    }

    void save(String name, byte[] content) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        try (OutputStream out = name.endsWith(".gz")
                ? new GZIPOutputStream(Files.newOutputStream(file))
                : Files.newOutputStream(file)) {
            out.write(content);
        }
    }

    void save(String name, String text) throws IOException {
        save(name, text.getBytes(UTF_8));
    }
}
