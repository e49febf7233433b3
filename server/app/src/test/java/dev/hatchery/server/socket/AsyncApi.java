package dev.hatchery.server.socket;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The stream's published description. */
final class AsyncApi {
  static final JsonNode DOCUMENT = read();
  private static final Map<String, Schema> SCHEMAS = new ConcurrentHashMap<>();

  private AsyncApi() {}

  /** The types of message that an operation lists. */
  static List<String> types(String operation) {
    return DOCUMENT
        .at("/operations/" + operation + "/messages")
        .valueStream()
        .map(ref -> ref.path("$ref").asText().replaceAll(".*/", ""))
        .toList();
  }

  static JsonNode message(String type) {
    return DOCUMENT.at("/components/messages/" + type);
  }

  static JsonNode example(String type) {
    return message(type).at("/examples/0/payload");
  }

  static List<String> faultsOf(JsonNode message) {
    return SCHEMAS
        .computeIfAbsent(message.path("type").asText(), AsyncApi::schema)
        .validate(message)
        .stream()
        .map(Object::toString)
        .toList();
  }

  private static Schema schema(String type) {
    ObjectNode payload = message(type).required("payload").deepCopy();
    payload.set("definitions", DOCUMENT.at("/components/schemas"));
    return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
        .getSchema(payload.toString().replace("#/components/schemas/", "#/definitions/"));
  }

  private static JsonNode read() {
    try {
      return new YAMLMapper().readTree(Path.of("../../openapi/asyncapi.yaml").toFile());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
