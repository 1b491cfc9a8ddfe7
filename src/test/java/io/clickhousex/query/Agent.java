package io.clickhousex.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.config.Config;
import io.clickhousex.config.Profile;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.Json;
import io.clickhousex.results.snapshot.SnapshotStore;
import io.clickhousex.sql.Guard;
import io.clickhousex.tools.StandardTools;
import io.clickhousex.tools.api.ToolReply;
import io.clickhousex.tools.api.Toolbox;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Calls the tools as one login, with nothing remembered at first. */
public final class Agent implements AutoCloseable {
    private final Gateways gateways;
    private final Toolbox toolbox;

    public Agent(String dsn) {
        gateways = new Gateways(Config.of(List.of(Profile.of("default", Map.of("dsn", dsn, "allow_write", "true")))));
        toolbox = StandardTools.toolbox(
                gateways, new SnapshotStore(Path.of("target", "notes-snapshots")), Path.of("target"), Set.of());
    }

    public static String resource(String name) {
        try (InputStream in = Agent.class.getResourceAsStream("/notes/" + name)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public JsonNode call(String tool, Map<String, ?> arguments) {
        ToolReply reply = reply(tool, arguments);
        assertThat(reply.isError()).as(reply.texts().get(0)).isFalse();
        return Json.tree(reply.texts().get(0));
    }

    public JsonNode query(String sql) {
        return call("run_query", Map.of("sql", sql));
    }

    public List<String> notes(String sql) {
        return notes(Map.of("sql", sql));
    }

    public List<String> notes(Map<String, ?> arguments) {
        return call("run_query", arguments)
                .path("notes")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
    }

    /** For a query that cannot run here. */
    public List<String> notesWithoutRunning(String sql) {
        try (GatewayCall visit = gateways.of(Optional.empty())
                .begin(CallContext.detached(), ProfileSettings.QUERY_TIMEOUT, Optional.empty())) {
            return ReadNotes.onQuery(visit, Guard.read(sql, Map.of(), visit));
        }
    }

    public String error(String sql) {
        ToolReply reply = reply("run_query", Map.of("sql", sql));
        assertThat(reply.isError()).as(reply.texts().get(0)).isTrue();
        return reply.texts().get(0);
    }

    private ToolReply reply(String tool, Map<String, ?> arguments) {
        return toolbox.call(toolbox.find(tool).orElseThrow(), arguments, CallContext.detached());
    }

    @Override
    public void close() {
        gateways.close();
    }
}
