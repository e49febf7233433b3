package dev.hatchery.engine.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.hatchery.engine.command.Op;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.error.Problem;
import dev.hatchery.engine.model.Spawn;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.engine.value.Values;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonInputTest {
  private static <T> T read(String json, Function<JsonInput, T> reader) {
    return JsonInput.read(Formats.json(), json.getBytes(UTF_8), reader);
  }

  private static Problem refusal(String json, Function<JsonInput, ?> reader) {
    return catchThrowableOfType(HatcheryException.class, () -> read(json, reader)).problem();
  }

  private static List<Op> ops(JsonInput in) {
    return OpJson.readAll(in, 3, "too many ops");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ``                                | invalid_json    |         | ends where a value
          {                                 | invalid_json    |         | line 1, column 2
          {} junk                           | invalid_json    |         | junk
          {} {}                             | invalid_json    |         | more after the end
          {"data": {"x": NaN}}              | invalid_request | x       | NaN
          {"tags": "a",}                    | invalid_json    |         | column 14
          []                                | invalid_request |         | expected an object, not an array
          null                              | invalid_request |         | not null
          {"tgas": "a"}                     | invalid_request | tgas    | did you mean 'tags'
          {"colour": 1}                     | invalid_request | colour  | the members are id, tags, data
          {"tags": "a", "tags": "b"}        | invalid_request | tags    | given twice
          {"data": {"x": null, "x": 1}}     | invalid_request | data.x  | given twice
          {"tags": 5}                       | invalid_request | tags    | not the number '5'
          {"tags": ["a", 5]}                | invalid_request | tags[1] | expected a string
          {"tags": "a/b"}                   | invalid_request | tags    | not a valid tag name
          {"count": 1.9}                    | invalid_request | count   | whole number
          {"count": "7"}                    | invalid_request | count   | not the string '7'
          {"count": 1e300}                  | invalid_request | count   | whole number
          {"groups": [1.5]}                 | invalid_request | groups[0] | whole number
          {"data": {"x": 1e999}}            | invalid_request | x       | not a finite
          {"data": {"x": 9007199254740993}} | invalid_request | x       | past 2^53
          {"data": {"p": [{"q": -99999999999999999999}]}} | invalid_request | p | at data.p[0].q
          {"data": {"x": "\\ud800"}}        | invalid_request | x       | surrogate
          {"data": {"x": "a\\udc00"}}       | invalid_request | x       | surrogate
          {"data": {"id": 1}}               | invalid_request | id      | the entity's id
          """)
  void refusesAndSaysWhere(String json, String code, String field, String detail) {
    Problem problem = refusal(json, EntityJson::readSpawn);

    assertThat(problem.code().code()).isEqualTo(code);
    assertThat(problem.field()).isEqualTo(field);
    assertThat(problem.detail()).contains(detail).doesNotContain("Feature", "Source:");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE"})
  void readsEachEncodingWithOrWithoutAMark(String encoding) {
    String json = "{\"tags\": \" b , a, \",\r\n \"data\": {\"name\": \"Zoë 🐣\"}, \"count\": 1.0}";
    for (String text : List.of(json, "\ufeff" + json)) {
      byte[] bytes = text.getBytes(Charset.forName(encoding));

      assertThat(JsonInput.read(Formats.json(), bytes, EntityJson::readSpawn))
          .isEqualTo(Spawn.of("a,b", Map.of("name", "Zoë 🐣")));
    }
  }

  @Test
  void asksForUtf8WhenGivenLatin1() {
    byte[] bytes = "\"Zoë was here\"".getBytes(ISO_8859_1);

    assertThat(
            catchThrowableOfType(
                HatcheryException.class,
                () -> JsonInput.read(Formats.json(), bytes, JsonInput::value)))
        .hasMessageContaining("save it as UTF-8");
  }

  @Test
  void aNullMemberIsAbsentExceptInAPatch() {
    String json = "{\"a\": null, \"b\": [null, {\"c\": null}]}";
    Object array = Values.of(Arrays.asList(null, Map.of()));

    assertThat(read(json, JsonInput::value)).isEqualTo(JsonObject.of(Map.of("b", array)));
    assertThat(read(json, JsonInput::patch))
        .isEqualTo(JsonObject.of(Map.of("a", JsonObject.NULL, "b", array)));
  }

  @Test
  void depthIsLimited() {
    int limit = JsonInput.MAX_VALUE_DEPTH;

    assertThat(Values.depth(read("[".repeat(limit) + "]".repeat(limit), JsonInput::value)))
        .isEqualTo(limit);
    assertThat(refusal("[".repeat(limit + 1), JsonInput::value).code().status()).isEqualTo(413);
  }

  @ParameterizedTest
  @CsvSource({
    "3.0, 3",
    "-0.0, 0",
    "0.1, 0.1",
    "9007199254740992, 9007199254740992",
    "9007199254740994.0, 9007199254740994e0",
    "1.152921504606846976e18, 1152921504606847e3",
    "-1e300, -1e300"
  })
  void writesWholeNumbersWithoutAFraction(String given, String written) {
    Object number = read(given, JsonInput::value);

    assertThat(JsonOutput.json(out -> out.value(number))).asString(UTF_8).isEqualTo(written);
  }

  @Property(seed = "1", tries = 5000)
  void everyNumberReadsBackToTheSameBits(@ForAll long bits) {
    for (double raw : new double[] {Double.longBitsToDouble(bits), (double) bits}) {
      Double number = Double.isFinite(raw) ? raw + 0.0 : 0;
      byte[] json = JsonOutput.json(out -> out.value(number));
      byte[] cbor = JsonOutput.cbor(out -> out.value(number));

      assertThat(JsonInput.read(Formats.json(), json, JsonInput::value)).isEqualTo(number);
      assertThat(JsonInput.read(Formats.cbor(), cbor, JsonInput::value)).isEqualTo(number);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {"op": "spwan"}                               | did you mean 'spawn'
          {"id": 1}                                     | 'op' is needed
          {"op": "delete"}                              | either 'id', or 'query'
          {"op": "delete", "id": 1, "query": "a"}       | either 'id', or 'query'
          {"tags": "a", "op": "delete", "id": 1}        | the op 'delete' takes no 'tags'
          {"op": "spawn", "id": 4}                      | takes no 'id'
          {"op": "update", "id": 1, "data": 3}          | must be an object
          {"op": "emit", "name": "a", "sender": "root"} | unknown member 'sender'
          """)
  void aWrongOpIsNamedByItsIndex(String op, String detail) {
    Problem problem = refusal("[{\"op\": \"spawn\"}, " + op + "]", JsonInputTest::ops);

    assertThat(problem.op()).isEqualTo(1);
    assertThat(problem.detail()).contains(detail);
  }

  @Test
  void opsAreCounted() {
    String spawn = "{\"op\": \"spawn\"}";
    String three = String.join(",", spawn, spawn, spawn);

    assertThat(read("[" + three + "]", JsonInputTest::ops)).hasSize(3);
    assertThat(refusal("[" + three + "," + spawn + "]", JsonInputTest::ops).detail())
        .startsWith("too many ops");
  }
}
