package dev.hatchery.server.rest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.dialect.Dialects;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The OpenAPI document, with its schemas closed so that an undocumented member fails a test. */
final class OpenApi {
  static final JsonNode DOCUMENT = load();
  static final List<Operation> OPERATIONS = operations();

  private static final SchemaRegistry REGISTRY =
      SchemaRegistry.withDialect(Dialects.getOpenApi30());
  private static final Map<JsonNode, Schema> SCHEMAS = new ConcurrentHashMap<>();

  private OpenApi() {}

  record Operation(String method, String path, JsonNode spec) {
    String role() {
      return spec.get("x-role").asText();
    }

    List<String> queryParameters() {
      return spec.path("parameters")
          .valueStream()
          .map(OpenApi::resolve)
          .filter(parameter -> parameter.get("in").asText().equals("query"))
          .map(parameter -> parameter.get("name").asText())
          .toList();
    }

    String examplePath() {
      String example = path;
      for (JsonNode parameter : DOCUMENT.at("/components/parameters")) {
        example =
            example.replace(
                "{" + parameter.get("name").asText() + "}", parameter.path("example").asText());
      }
      return example;
    }

    /** Empty if it takes no body. */
    String exampleBody() {
      return resolve(requestSchema()).path("example").toString();
    }

    /** A missing node if it takes no body. */
    JsonNode requestSchema() {
      return spec.at("/requestBody/content/application~1json/schema");
    }

    /** A missing node if that reply has no JSON body. */
    JsonNode replySchema(int status, String contentType) {
      JsonNode reply = spec.get("responses").get(status < 400 ? String.valueOf(status) : "default");
      assertThat(reply).as("the documented reply %d of %s", status, this).isNotNull();
      JsonNode content = resolve(reply).path("content");
      assertThat(content.isMissingNode() || content.has(contentType))
          .as("%s is a documented type for %s", contentType, this)
          .isTrue();
      return contentType.endsWith("json")
          ? content.path(contentType).path("schema")
          : content.path("");
    }

    @Override
    public String toString() {
      return method + " " + path;
    }
  }

  static Optional<Operation> find(String method, String path) {
    return OPERATIONS.stream()
        .filter(each -> each.method().equals(method))
        .filter(each -> path.matches(each.path().replaceAll("\\{\\w+}", "[^/]+")))
        .findFirst();
  }

  static JsonNode resolve(JsonNode node) {
    return node.has("$ref") ? DOCUMENT.at(node.get("$ref").asText().substring(1)) : node;
  }

  static List<String> violations(JsonNode schema, JsonNode value) {
    return SCHEMAS
        .computeIfAbsent(schema, key -> REGISTRY.getSchema(closed(key)))
        .validate(value)
        .stream()
        .map(Object::toString)
        .toList();
  }

  /** A copy with references and {@code allOf} written out, in which objects allow no more. */
  private static JsonNode closed(JsonNode reference) {
    ObjectNode schema = resolve(reference).deepCopy();
    for (JsonNode part : schema.path("allOf")) {
      schema.withObject("properties").setAll((ObjectNode) resolve(part).get("properties"));
      schema.withArray("required").addAll(part.path("required").valueStream().toList());
      schema.put("type", "object");
    }
    schema.remove(List.of("allOf", "example"));
    if (schema.has("properties")) {
      schema.get("properties").properties().forEach(each -> each.setValue(closed(each.getValue())));
      schema.putIfAbsent("additionalProperties", schema.booleanNode(false));
    }
    Stream.of("items", "additionalProperties")
        .filter(keyword -> schema.path(keyword).isObject())
        .forEach(keyword -> schema.set(keyword, closed(schema.get(keyword))));
    return schema;
  }

  private static List<Operation> operations() {
    List<Operation> all = new ArrayList<>();
    DOCUMENT
        .get("paths")
        .forEachEntry(
            (path, item) ->
                item.forEachEntry(
                    (method, spec) -> {
                      if (!method.equals("parameters")) {
                        all.add(new Operation(method.toUpperCase(Locale.ROOT), path, spec));
                      }
                    }));
    return List.copyOf(all);
  }

  private static JsonNode load() {
    try (InputStream in = OpenApi.class.getResourceAsStream("/openapi/openapi.yaml")) {
      return new YAMLMapper().readTree(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
