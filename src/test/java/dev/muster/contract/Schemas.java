package dev.muster.contract;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import dev.muster.testing.Output;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The published JSON Schemas. */
enum Schemas {
    ANSWERS,
    INPUT,
    RECORDS;

    private static final SchemaRegistry REGISTRY = SchemaRegistry.withDefaultDialect(
            SpecificationVersion.DRAFT_2020_12,
            registry -> registry.schemaRegistryConfig(
                    SchemaRegistryConfig.builder().formatAssertionsEnabled(true).build()));

    JsonNode json() {
        return Output.json(Manual.read(Path.of("docs/schemas", name().toLowerCase(Locale.ROOT) + ".schema.json")));
    }

    /** The part that describes a stream or a kind of update. */
    JsonNode part(String name) {
        return json().get("$defs").required(name);
    }

    /** The schema, or what it refers to. */
    JsonNode resolved(JsonNode schema) {
        return schema.has("$ref") ? json().at(schema.get("$ref").asText().substring(1)) : schema;
    }

    Schema published() {
        return REGISTRY.getSchema(json());
    }

    /** Users must ignore the fields that they do not know, but the tests must not. */
    Schema closed() {
        JsonNode schema = json();
        close(schema);
        return REGISTRY.getSchema(schema);
    }

    private static void close(JsonNode schema) {
        schema.forEach(Schemas::close);
        if (schema.path("type").asText().equals("object") && schema.has("properties")) {
            ((ObjectNode) schema).put("unevaluatedProperties", false);
        }
    }

    static Set<String> fields(JsonNode schema) {
        return schema.path("properties").propertyStream().map(Map.Entry::getKey).collect(Collectors.toSet());
    }

    /** The names of a part's fields, and of the fields inside those. */
    Set<String> fieldsAtAnyDepth(String name) {
        Set<String> fields = new HashSet<>();
        walk(part(name), new HashSet<>(), schema -> fields.addAll(fields(schema)));
        return fields;
    }

    private void walk(JsonNode schema, Set<JsonNode> seen, Consumer<JsonNode> visit) {
        if (seen.add(schema)) {
            visit.accept(schema);
            Stream.concat(
                            schema.path("properties").valueStream(),
                            Stream.of(resolved(schema), schema.path("items"), schema.path("additionalProperties")))
                    .forEach(inner -> walk(inner, seen, visit));
        }
    }

    static List<String> texts(JsonNode list) {
        return list.valueStream().map(JsonNode::asText).toList();
    }
}
