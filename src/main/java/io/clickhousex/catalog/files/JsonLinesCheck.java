package io.clickhousex.catalog.files;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import io.clickhousex.catalog.files.layout.FileHead;
import io.clickhousex.catalog.files.layout.TypeGuessCheck;
import io.clickhousex.clickhouse.rows.ResultColumn;
import io.clickhousex.core.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds the line that keeps a file of JSON lines from being read, or the keys whose values are misread.
 *
 * @param columns empty where the engine could make nothing of the file
 */
record JsonLinesCheck(DataFile file, FileHead sample, List<ResultColumn> columns) {
    List<FileFinding> findings() {
        if (columns.isEmpty()) {
            if (file.read().format().isEmpty()
                    && DataFile.extension(file.path()).equals("json")) {
                // It need not have one object a line.
                return List.of();
            }
            return sample.first(line -> !line.text().isBlank() && object(line).isEmpty()).stream()
                    .map(line -> file.inFile(" is not JSON lines: line " + line.number() + ", "
                            + TypeGuessCheck.quoted(line.text()) + ", is not one valid object. Mend it, or use file("
                            + file.shown()
                            + ", 'LineAsString') with isValidJSON(line) and JSONExtract."))
                    .toList();
        }
        List<JsonNode> objects = objects();
        return columns.stream()
                .filter(column -> !file.read().givesColumns())
                // JSON says which values are text.
                .filter(column -> !column.baseType().equals("String")
                        || objects.stream()
                                .anyMatch(object -> object.path(column.name()).isNumber()))
                .flatMap(column -> TypeGuessCheck.trouble(column, cells(objects, column.name())).stream()
                        .map(text -> file.inColumn(column.name(), text)))
                .toList();
    }

    private static List<String> cells(List<JsonNode> objects, String key) {
        return objects.stream()
                .filter(object -> object.hasNonNull(key))
                .flatMap(object -> leaves(object.path(key)))
                .map(leaf -> leaf.asText().strip())
                .filter(text -> !text.isEmpty())
                .toList();
    }

    private static Stream<JsonNode> leaves(JsonNode node) {
        return node.isContainerNode() ? node.valueStream().flatMap(JsonLinesCheck::leaves) : Stream.of(node);
    }

    /** One a line, spread over lines, or in an array. */
    private List<JsonNode> objects() {
        List<JsonNode> objects = new ArrayList<>();
        try (MappingIterator<JsonNode> values = Json.MAPPER
                .readerFor(JsonNode.class)
                .with(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                .without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .readValues(sample.head())) {
            while (values.hasNextValue()) {
                objects.add(values.nextValue());
            }
            return objects;
        } catch (IOException cutShort) {
            return Stream.concat(objects.stream(), sample.lines().stream().flatMap(line -> object(line).stream()))
                    .toList();
        }
    }

    private static Optional<JsonNode> object(FileHead.Line line) {
        try {
            return Optional.of(Json.MAPPER
                            .reader(
                                    DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS,
                                    DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                            .readTree(line.text().replaceFirst("^\\x{FEFF}", "")))
                    .filter(JsonNode::isObject);
        } catch (JsonProcessingException notJson) {
            return Optional.empty();
        }
    }
}
