package io.clickhousex.tools;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.config.Config;
import io.clickhousex.config.Profile;
import io.clickhousex.config.setting.Toolset;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.Json;
import io.clickhousex.results.snapshot.SnapshotStore;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.tools.api.ToolReply;
import io.clickhousex.tools.api.Toolbox;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The standard tools on one profile of the test server, without a transport. */
public final class InProcess implements AutoCloseable {
    private final Gateways gateways;
    private final Toolbox toolbox;

    public InProcess(Login login, Map<String, String> fields, Path folder) {
        Map<String, String> all = new HashMap<>(fields);
        all.putIfAbsent("dsn", TestClickHouse.shared().dsn(login));
        gateways = new Gateways(Config.of(List.of(Profile.of(Profile.DEFAULT_NAME, all))));
        toolbox = StandardTools.toolbox(gateways, new SnapshotStore(folder), folder, Set.of(Toolset.EXPORT));
    }

    public InProcess(Login login) {
        this(login, Map.of(), Path.of("unused"));
    }

    public JsonNode result(String tool, Map<String, ?> arguments) {
        return Json.tree(text(tool, arguments, false));
    }

    public String error(String tool, Map<String, ?> arguments) {
        return text(tool, arguments, true);
    }

    public List<String> findings(String sql) {
        return result("analyze_query", Map.of("sql", sql, "types", "syntax"))
                .required("findings")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
    }

    private String text(String tool, Map<String, ?> arguments, boolean error) {
        ToolReply reply = toolbox.call(toolbox.find(tool).orElseThrow(), arguments, CallContext.detached());
        assertThat(reply.isError()).as("%s gave %s", arguments, reply.texts()).isEqualTo(error);
        return reply.texts().get(0);
    }

    @Override
    public void close() {
        gateways.close();
    }
}
