package io.clickhousex.tools;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.config.Config;
import io.clickhousex.config.Profile;
import io.clickhousex.config.setting.Toolset;
import io.clickhousex.context.TeamContext;
import io.clickhousex.core.Json;
import io.clickhousex.mcp.classic.ClassicSchema;
import io.clickhousex.results.snapshot.SnapshotStore;
import io.clickhousex.testing.GeneratedDocs;
import io.clickhousex.tools.api.Tool;
import io.clickhousex.tools.api.Toolbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What hosts are told of the tools. No call is made. */
class ToolCatalogueTest {
    static List<Tool> everyTool() {
        return tools(Map.of("allow_write", "true"), EnumSet.allOf(Toolset.class));
    }

    @Test
    void theDefaultListHoldsTheThreeReadTools() {
        assertThat(tools(Map.of(), Set.of()))
                .extracting(Tool::name)
                .containsExactly("list_profiles", "run_query", "analyze_query");
    }

    @ParameterizedTest
    @CsvSource({
        "SCHEMA, describe_schema",
        "STATUS, server_status",
        "STATUS, review_table",
        "EXPORT, export_query",
        "CONTEXT, get_context",
        "ANALYSIS, summarize_query",
        "CHART, chart_query"
    })
    void aToolThatIsOffIsNeitherListedNorMentioned(Toolset toolset, String name) {
        Toolbox without = toolbox(Map.of(), EnumSet.complementOf(EnumSet.of(toolset)));

        assertThat(toolbox(Map.of(), Set.of(toolset)).find(name)).isPresent();
        assertThat(without.find(name)).isEmpty();
        assertThat(without.instructions()).doesNotContain(name);
    }

    /** Names are public for good, so a change here must be meant. Rewrite the file with -Ddocs.update=true. */
    @Test
    void definitionsMatchTheirSnapshot() throws IOException {
        Path snapshot = Path.of("src/test/resources/tools.json");
        JsonNode definitions = Json.MAPPER.valueToTree(
                everyTool().stream().map(ClassicSchema::tool).toList());
        if (Boolean.getBoolean("docs.update")) {
            Files.writeString(snapshot, definitions.toPrettyString() + "\n");
        }
        assertThat(definitions).isEqualTo(Json.tree(Files.readString(snapshot)));
    }

    @Test
    void theReferenceIsCurrent() throws IOException {
        GeneratedDocs.check(
                Path.of("docs/reference/tools.md"),
                "tools",
                everyTool().stream().map(ToolCatalogueTest::reference).collect(joining("\n")));
    }

    @ParameterizedTest
    @MethodSource("everyTool")
    void everythingIsDescribed(Tool tool) {
        assertThat(tool.description()).startsWith("[ClickHouse] ");
        assertThat(tool.outputSchema()).isPresent();
        assertThat(tool.arguments())
                .noneMatch(argument -> argument.description().isBlank());
    }

    @ParameterizedTest
    @MethodSource("everyTool")
    void inputSchemasKeepToWhatEveryHostAccepts(Tool tool) {
        assertPlain(Json.MAPPER.valueToTree(tool.inputSchema().json()));
    }

    private static void assertPlain(JsonNode schema) {
        assertThat(schema.fieldNames())
                .toIterable()
                .isSubsetOf("type", "description", "properties", "required", "additionalProperties", "items", "enum");
        String type = schema.path("type").textValue();
        assertThat(type).isIn("object", "array", "string", "boolean", "integer");
        assertThat(schema.has("properties")).isEqualTo(type.equals("object"));
        assertThat(schema.has("items")).isEqualTo(type.equals("array"));
        schema.path("properties").forEach(ToolCatalogueTest::assertPlain);
        if (schema.has("items")) {
            assertPlain(schema.get("items"));
        }
    }

    private static String reference(Tool tool) {
        List<List<String>> rows = tool.arguments().stream()
                .map(argument -> List.of(
                        "`" + argument.name() + "`" + (argument.required() ? " (required)" : ""),
                        type(Json.MAPPER.valueToTree(argument.schema().json())),
                        argument.description()))
                .toList();
        JsonNode result =
                Json.MAPPER.valueToTree(tool.outputSchema().orElseThrow().json());
        return "### `" + tool.name() + "`\n\n" + tool.description().replace("[ClickHouse] ", "") + "\n\n"
                + (rows.isEmpty() ? "" : GeneratedDocs.table(List.of("Argument", "Type", "Meaning"), rows) + "\n")
                + result.get("properties").properties().stream()
                        .map(property -> "`" + property.getKey() + "`")
                        .collect(joining(", ", "Result keys: ", ".\n"));
    }

    private static String type(JsonNode schema) {
        return schema.path("items").has("enum")
                ? schema.get("items")
                        .get("enum")
                        .valueStream()
                        .map(name -> "`" + name.textValue() + "`")
                        .collect(joining(", ", "any of ", ""))
                : schema.get("type").textValue();
    }

    private static List<Tool> tools(Map<String, String> fields, Set<Toolset> toolsets) {
        return toolbox(fields, toolsets).tools();
    }

    private static Toolbox toolbox(Map<String, String> fields, Set<Toolset> toolsets) {
        try (Gateways gateways = new Gateways(Config.of(List.of(Profile.of(Profile.DEFAULT_NAME, fields))))) {
            Toolbox standard =
                    StandardTools.toolbox(gateways, new SnapshotStore(Path.of("unused")), Path.of("unused"), toolsets);
            try (TeamContext context = TeamContext.start(standard, gateways, toolsets, warning -> {})) {
                return context.toolbox();
            }
        }
    }
}
