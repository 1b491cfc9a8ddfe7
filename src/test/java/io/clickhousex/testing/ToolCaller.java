package io.clickhousex.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.catalog.ShardRoleCheck;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.clickhouse.tls.SystemTrust;
import io.clickhousex.config.Config;
import io.clickhousex.config.Profile;
import io.clickhousex.config.input.Environment;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.config.setting.Toolset;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.Json;
import io.clickhousex.core.Requester;
import io.clickhousex.query.ReadPipeline;
import io.clickhousex.results.snapshot.SnapshotStore;
import io.clickhousex.tools.StandardTools;
import io.clickhousex.tools.api.Tool;
import io.clickhousex.tools.api.ToolReply;
import io.clickhousex.tools.api.Toolbox;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Every tool on one login of the shared server or on one DSN, called in this JVM. */
public final class ToolCaller implements AutoCloseable {
    private final Gateways gateways;
    private Toolbox toolbox;

    public ToolCaller(Login login) {
        this(login, Map.of());
    }

    public ToolCaller(Login login, Map<String, String> profileFields) {
        this(TestClickHouse.shared().dsn(login), profileFields);
    }

    public ToolCaller(String dsn) {
        this(dsn, Map.of());
    }

    public ToolCaller(String dsn, Map<String, String> profileFields) {
        this(config(dsn, profileFields));
    }

    /** Snapshots and exports go into the folder. */
    public ToolCaller(String dsn, Map<String, String> profileFields, Path folder) {
        this(config(dsn, profileFields), folder);
    }

    private static Config config(String dsn, Map<String, String> profileFields) {
        Map<String, String> fields = new HashMap<>(profileFields);
        fields.put("dsn", dsn);
        // So that a busy machine changes no note.
        fields.putIfAbsent("probe_seconds", "30");
        return Config.of(List.of(Profile.of(Profile.DEFAULT_NAME, fields)));
    }

    public ToolCaller(Config config) {
        this(config, Path.of("target", "tool-files"));
    }

    private ToolCaller(Config config, Path folder) {
        gateways = new Gateways(config, SystemTrust.of(Environment.ofProcess()), ShardRoleCheck::new);
        toolbox = StandardTools.toolbox(
                gateways, new SnapshotStore(folder), folder, EnumSet.complementOf(EnumSet.of(Toolset.ANALYSIS)));
    }

    /** Has the tool set {@code analysis} instead, which is otherwise off because it adds a note to each truncated result. */
    public ToolCaller summarizing() {
        Path unused = Path.of("unused");
        use(StandardTools.toolbox(gateways, new SnapshotStore(unused), unused, EnumSet.of(Toolset.ANALYSIS)));
        return this;
    }

    /** A result's text. */
    public record Result(String text) {
        public String field(String key) {
            return Json.tree(text).path(key).asText();
        }

        public List<String> lines(String key) {
            return Json.tree(text).path(key).valueStream().map(JsonNode::asText).toList();
        }
    }

    public Toolbox toolbox() {
        return toolbox;
    }

    /** Later calls go to this one, which a feature has made from the standard one. */
    public void use(Toolbox extended) {
        toolbox = extended;
    }

    private Tool tool(String name) {
        return toolbox.asOf("tools/call", CallContext.detached()).find(name).orElseThrow();
    }

    public Gateways gateways() {
        return gateways;
    }

    /** The call must succeed, with keys and types that the tool's output schema declares. */
    public Result call(String name, Map<String, ?> arguments) {
        Tool tool = tool(name);
        ToolReply reply = toolbox.call(tool, arguments, CallContext.detached());
        String text = reply.texts().get(0);
        assertThat(reply.isError()).as(text).isFalse();
        JsonNode schema =
                Json.MAPPER.valueToTree(tool.outputSchema().orElseThrow().json());
        for (var field : Json.tree(text).properties()) {
            assertThat(schema.path("properties")
                            .path(field.getKey())
                            .path("type")
                            .asText())
                    .as(field.getKey())
                    .isEqualToIgnoringCase(
                            field.getValue().isIntegralNumber()
                                    ? "integer"
                                    : field.getValue().getNodeType().name());
        }
        return new Result(text);
    }

    public JsonNode result(String name, Map<String, ?> arguments) {
        return Json.tree(call(name, arguments).text());
    }

    /** The result of {@code run_query}. */
    public JsonNode query(String sql) {
        return result("run_query", Map.of("sql", sql));
    }

    /** The notes that {@code run_query} gives. */
    public List<String> notes(String sql) {
        return notes(Map.of("sql", sql));
    }

    public List<String> notes(Map<String, ?> arguments) {
        return call("run_query", arguments).lines("notes");
    }

    /** The notes on a query that cannot run here. */
    public List<String> notesWithoutRunning(String sql) {
        try (GatewayCall call = gateways.of(Optional.empty())
                .begin(CallContext.detached(), ProfileSettings.QUERY_TIMEOUT, Optional.empty())) {
            return ReadPipeline.admit(call, sql, Map.of()).notesWithoutRunning();
        }
    }

    /** The findings that {@code analyze_query} gives. */
    public List<String> findings(String sql) {
        return result("analyze_query", Map.of("sql", sql, "types", "syntax"))
                .required("findings")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
    }

    /** The result or the error, for a test that takes either. */
    public ToolReply reply(String name, Map<String, ?> arguments) {
        return toolbox.call(tool(name), arguments, CallContext.detached());
    }

    /** The same for a remote caller. */
    public ToolReply reply(Requester requester, String name, Map<String, ?> arguments) {
        return toolbox.call(toolbox.find(name).orElseThrow(), arguments, CallContext.of(requester));
    }

    public String read(Requester requester, String uri) {
        return toolbox.read(uri, CallContext.of(requester)).text();
    }

    /** The error that {@code run_query} gives. */
    public String error(String sql) {
        return error("run_query", Map.of("sql", sql));
    }

    public String error(String name, Map<String, ?> arguments) {
        ToolReply reply = reply(name, arguments);
        assertThat(reply.isError()).as(reply.texts().get(0)).isTrue();
        return reply.texts().get(0);
    }

    @Override
    public void close() {
        gateways.close();
    }
}
