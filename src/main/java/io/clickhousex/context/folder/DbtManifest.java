package io.clickhousex.context.folder;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.clickhousex.advice.NoteText;
import io.clickhousex.context.search.TopicPassage;
import io.clickhousex.core.Json;
import io.clickhousex.sql.lex.KeywordSet;
import io.clickhousex.sql.lex.TableName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** The sections of a dbt {@code manifest.json}. It streams the file, most of which is SQL and macros, and keeps only what it shows. */
final class DbtManifest {
    private static final Set<String> GROUPS = Set.of("nodes", "sources", "metrics");
    private static final Set<String> FIELDS = KeywordSet.of("""
        resource_type name label schema alias identifier description columns config attached_node column_name test_metadata
        depends_on type type_params filter calculation_method expression
        """);
    private static final Pattern QUOTED = Pattern.compile("['\"]([^'\"]+)['\"]");
    private static final ObjectReader PART =
            Json.MAPPER.reader().without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    /** A model, seed, snapshot or source, with what is known of each column. */
    private record DbtRelation(
            String name,
            Optional<TableName> table,
            String description,
            Map<String, String> columns,
            SourceLine source) {
        String title() {
            return table.map(TableName::toString).orElse(name);
        }
    }

    private final Map<String, DbtRelation> relations = new LinkedHashMap<>();
    private final List<JsonNode> tests = new ArrayList<>();
    private final List<ContextSection> metrics = new ArrayList<>();

    private DbtManifest() {}

    static List<ContextSection> sections(Path file, SourceLine source, Consumer<String> warn) throws IOException {
        DbtManifest manifest = new DbtManifest();
        try (JsonParser parser = Json.MAPPER.createParser(Files.newInputStream(file))) {
            if (!manifest.read(parser, source)) {
                warn.accept(source.say("This file is skipped. It has no nodes, so it is not a dbt manifest."));
            }
        } catch (JsonProcessingException broken) {
            int line = broken.getLocation() == null
                    ? 1
                    : Math.max(1, broken.getLocation().getLineNr());
            warn.accept(source.at(line)
                    .say("This file is skipped. It is not valid JSON: " + NoteText.brief(broken.getOriginalMessage())));
            return List.of();
        }
        manifest.tests.forEach(manifest::addTest);
        return Stream.concat(
                        manifest.metrics.stream(),
                        manifest.relations.values().stream().map(DbtManifest::section))
                .filter(section -> !section.passage().body().isEmpty())
                .toList();
    }

    private boolean read(JsonParser parser, SourceLine file) throws IOException {
        boolean known = false;
        if (parser.nextToken() != JsonToken.START_OBJECT) {
            return false;
        }
        for (String group = parser.nextFieldName(); group != null; group = parser.nextFieldName()) {
            if (parser.nextToken() != JsonToken.START_OBJECT || !GROUPS.contains(group)) {
                parser.skipChildren();
                continue;
            }
            known = true;
            for (String id = parser.nextFieldName(); id != null; id = parser.nextFieldName()) {
                SourceLine source = file.at(parser.currentTokenLocation().getLineNr());
                add(id, node(parser), source);
            }
        }
        return known;
    }

    private static ObjectNode node(JsonParser parser) throws IOException {
        ObjectNode node = Json.MAPPER.createObjectNode();
        if (parser.nextToken() != JsonToken.START_OBJECT) {
            parser.skipChildren();
            return node;
        }
        for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
            parser.nextToken();
            if (FIELDS.contains(field)) {
                node.set(field, PART.readTree(parser));
            } else {
                parser.skipChildren();
            }
        }
        return node;
    }

    private void add(String id, ObjectNode node, SourceLine source) {
        switch (node.path("resource_type").asText(StringUtils.substringBefore(id, '.'))) {
            case "model", "seed", "snapshot", "source" -> relations.put(id, relation(node, source));
            case "metric" -> metrics.add(metric(node, source));
            case "test" -> {
                if (text(node, "/test_metadata/name").matches("relationships|accepted_values")) {
                    tests.add(node.without("config"));
                }
            }
            default -> {}
        }
    }

    /** On ClickHouse, dbt's schema is the database. */
    private static DbtRelation relation(JsonNode node, SourceLine source) {
        Map<String, String> columns = new LinkedHashMap<>();
        node.path("columns")
                .forEachEntry((name, column) ->
                        columns.put(name, text(column, "/description").replace('\n', ' ')));
        Optional<TableName> table = Optional.of(
                        new TableName(text(node, "/schema"), text(node, "/identifier", "/alias", "/name")))
                .filter(name -> !text(node, "/config/materialized").equals("ephemeral"));
        return new DbtRelation(text(node, "/name"), table, text(node, "/description"), columns, source);
    }

    private static ContextSection metric(JsonNode node, SourceLine source) {
        String numerator = text(node, "/type_params/numerator/name");
        String formula = numerator.isEmpty()
                ? text(node, "/type_params/expr", "/type_params/measure/name", "/expression")
                : numerator + " / " + text(node, "/type_params/denominator/name");
        String body = text(node, "/description")
                + (formula.isEmpty()
                        ? ""
                        : "\ndbt metric (" + text(node, "/calculation_method", "/type") + "): " + formula)
                + node.path("filter").findValuesAsText("where_sql_template").stream()
                        .map(filter -> "\nWhere " + filter.strip())
                        .collect(joining());
        return new ContextSection(
                TopicPassage.of(text(node, "/label", "/name"), body.strip(), text(node, "/name")),
                Optional.empty(),
                List.of(),
                List.of(),
                source);
    }

    /** A source's test has no attached_node, so its table is known only from a call such as {@code source('raw', 'rides')}. */
    private void addTest(JsonNode test) {
        JsonNode all = test.at("/test_metadata/kwargs");
        JsonNode given = all.has("arguments") ? all.get("arguments") : all;
        String column = TableName.plain(text(test, "/column_name", "/test_metadata/kwargs/column_name"));
        String fact = given.has("to")
                ? "Joins "
                        + calledIn(text(given, "/to"), test)
                                .map(DbtRelation::title)
                                .orElse(text(given, "/to")) + "." + text(given, "/field") + "."
                : given.path("values").valueStream().map(JsonNode::asText).collect(joining(", ", "One of: ", "."));
        Optional.ofNullable(relations.get(text(test, "/attached_node")))
                .or(() -> calledIn(text(all, "/model"), test))
                .or(() -> dependencies(test).reduce((earlier, later) -> later).map(relations::get))
                .ifPresent(owner -> owner.columns().merge(column, fact, (known, more) -> (known + " " + more).strip()));
    }

    private Optional<DbtRelation> calledIn(String call, JsonNode test) {
        List<String> names =
                QUOTED.matcher(call).results().map(found -> found.group(1)).toList();
        return dependencies(test)
                .filter(id -> id.startsWith("source.") == call.contains("source("))
                .flatMap(id -> Stream.ofNullable(relations.get(id)))
                .filter(relation -> names.contains(relation.name()))
                .findFirst();
    }

    private static Stream<String> dependencies(JsonNode test) {
        return test.at("/depends_on/nodes").valueStream().map(JsonNode::asText);
    }

    private static ContextSection section(DbtRelation relation) {
        String columns = relation.columns().entrySet().stream()
                .filter(column -> !column.getValue().isEmpty())
                .map(column -> "\n- " + column.getKey() + ": " + column.getValue())
                .collect(joining());
        return new ContextSection(
                TopicPassage.of(relation.title(), (relation.description() + columns).strip(), relation.name()),
                relation.table(),
                List.of(),
                List.of(),
                relation.source());
    }

    /** The first of these that is not empty. */
    private static String text(JsonNode node, String... pointers) {
        return Stream.of(pointers)
                .map(pointer -> node.at(pointer).asText("").strip())
                .filter(text -> !text.isEmpty())
                .findFirst()
                .orElse("");
    }
}
