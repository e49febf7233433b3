package dev.hatchery.server.worldfile;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.hatchery.engine.json.DocumentJson;
import dev.hatchery.engine.json.JsonOutput;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class WorldFileTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String MOVE = "-- déplacer\nfunction(e)\n  e.x += 1\nend\n";
  private static final String YAML =
      """
      name: café
      systems:
        - name: move
          scriptFile: my scripts/move.lua
        - name: idle
          script: |
            function()
            end
        - {name: brief, script: "function()\\nend"}
      modules:
        util: {scriptFile: my scripts\\move.lua}
      entities:
        - data: {x: 1, y: 2}
      """;
  private static final String SAME_AS_JSON =
      """
      {"name": "café", // people add comments
       "systems": [
         {"name": "move", "scriptFile": "my scripts/move.lua"},
         {"name": "idle", "script": "function()\\nend\\n"},
         {"name": "brief", "script": "function()\\nend"},
       ],
       "modules": {"util": {"scriptFile": "my scripts/move.lua"}},
       "entities": [{"data": {"x": 1, "y": 2}}]}
      """;

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "UTF-8, false, false",
    "UTF-8, true, true",
    "UTF-16LE, true, true",
    "UTF-16BE, true, false"
  })
  void readsFilesHoweverTheyWereSaved(Charset charset, boolean bom, boolean crlf)
      throws IOException {
    write("my scripts/move.lua", MOVE);
    JsonNode clean = documentOf(write("clean.yaml", YAML));
    assertThat(clean.at("/name").asText()).isEqualTo("café");
    assertThat(clean.at("/systems/0/script").asText()).isEqualTo(MOVE);
    assertThat(clean.at("/modules/util/script").asText()).isEqualTo(MOVE);

    save("my scripts/move.lua", MOVE, charset, bom, crlf);
    assertThat(documentOf(save("my world.yml", YAML, charset, bom, crlf))).isEqualTo(clean);
    assertThat(documentOf(save("WORLD.JSON", SAME_AS_JSON, charset, bom, crlf))).isEqualTo(clean);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          [y, n, no, yes, on, Off, NO]         | ["y","n","no","yes","on","Off","NO"]
          {y: 1, on: 2, 3: 4}                  | {"3":4,"on":2,"y":1}
          [true, False, ~, "true"]             | [true,false,null,"true"]
          [010, +1, .5, 2., 1e3, 0x1F, 0o17]   | [10,1,0.5,2,1000,31,15]
          [12:30, 2024-01-02, 1_000]           | ["12:30","2024-01-02","1_000"]
          ${HOME}                              | "${HOME}"
          [&a {hp: 1, mp: 2}, {<<: *a, hp: 9}] | [{"hp":1,"mp":2},{"hp":9,"mp":2}]
          [&n 5, *n]                           | [5,5]
          {scriptFile: only data}              | {"scriptFile":"only data"}
          """)
  void readsYamlValuesAsPeopleMeanThem(String yaml, String json) throws IOException {
    Path file = write("w.yaml", "name: w\nresources:\n  value: " + yaml);
    assertThat(documentOf(file).at("/resources/value")).isEqualTo(JSON.readTree(json));
  }

  static Stream<Arguments> mistakes() {
    String systems = "name: w\nsystems:\n  - name: s\n";
    return Stream.of(
        arguments("w.yaml", systems + "    qury: a\n", "w.yaml:4: ", "'query'"),
        arguments("w.yaml", systems + "    query: !dead\n", "w.yaml:4: ", "quotes"),
        arguments("w.yaml", systems + "\tquery: a\n", "w.yaml:4: ", "TAB"),
        arguments("w.yaml", systems + "    scriptFile: no.lua\n", "w.yaml:4: ", "no.lua: no such"),
        arguments("w.yaml", systems + "    scriptFile: [a]\n", "w.yaml:4: ", "path of a file"),
        arguments("w.yaml", systems + "    script: a\n    scriptFile: b", "w.yaml:5: ", "give one"),
        arguments("w.yaml", "name: w\n\nname: v\n", "w.yaml:3: ", "'name' is given twice"),
        arguments("w.yaml", "name:\u00a0w\nhz: 1\n", "w.yaml:2: ", "line 1 has a no-break space"),
        arguments("w.yaml", "name: w\nhz: .inf\n", "w.yaml:2: ", "finite"),
        arguments("w.yaml", "name: w\n---\nname: v\n", "w.yaml:2: ", "single document"),
        arguments("w.yaml", "name: w\nhz: \0\n", "w.yaml:2: ", "U+0000"),
        arguments("w.yaml", "name: w\nresources:\n  color: #f00\n", "w.yaml:3: ", "quotes"),
        arguments("w.yaml", "name: w\nentities:\n- {}\n- tag: a\n", "w.yaml:4: ", "entities[1]"),
        arguments("w.yaml", "name: w\nresources: &a {b: *a}", "w.yaml:2: ", "deep"),
        arguments("w.yaml", "[".repeat(100_000), "w.yaml:1: ", "deep"),
        arguments("w.yaml", "# nothing yet\n", "w.yaml: ", "empty"),
        arguments("w.json", "{\"name\": \"w\"\n\n \"hz\": 1}", "w.json:3: ", "comma"),
        arguments("w.json", "{\"name\": \"w\",\n\"hz\": [", "w.json:2: ", "ends too soon"),
        arguments("w.json", "{\"name\": \"w\",\n\"seed\": 9007199254740993}", "w.json:2: ", "2^53"),
        arguments("w.json", "{\"name\": \"w\"}\n{}", "w.json:2: ", "more after"));
  }

  @ParameterizedTest
  @MethodSource
  void mistakes(String name, String text, String place, String cause) throws IOException {
    Path file = write(name, text);
    assertThatThrownBy(() -> WorldFile.read(file))
        .isInstanceOf(WorldFileException.class)
        .hasMessageStartingWith(folder.resolve(place).toString())
        .hasMessageContaining(cause);
  }

  @Test
  void refusesALegacyEncodingRatherThanGuess() throws IOException {
    Path file = save("w.yaml", "name: café", ISO_8859_1, false, false);
    assertThatThrownBy(() -> WorldFile.read(file)).hasMessageContaining("save it as UTF-8");
  }

  @Test
  void refusesAliasesThatMultiply() throws IOException {
    StringBuilder yaml = new StringBuilder("name: w\nresources:\n  a0: &a0 " + "x".repeat(9999));
    for (int i = 1; i < 40; i++) {
      yaml.append("\n  a%d: &a%d [*a%d, *a%d]".formatted(i, i, i - 1, i - 1));
    }
    Path file = write("w.yaml", yaml.toString());
    assertThatThrownBy(() -> WorldFile.read(file)).hasMessageContaining("aliases add more than");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          move  |      | 3 | my scripts/move.lua:3: oops (system move)
          idle  |      | 2 | w.yaml:8: oops (system idle)
          brief |      | 2 | w.yaml:9: oops (system brief, line 2)
          idle  | util | 3 | my scripts/move.lua:3: oops (system idle, module util)
          idle  |      |   | w.yaml:5: oops (system idle)
          other |      | 1 | w.yaml: oops (system other, line 1)
          """)
  void tracesAScriptsFailureToItsFileAndLine(
      String system, String module, Integer line, String message) throws IOException {
    write("my scripts/move.lua", MOVE);
    WorldFile file = WorldFile.read(write("w.yaml", YAML));
    assertThat(file.explain(new Fault("oops", system, module, line, null, null)))
        .hasMessage(folder.resolve(message).toString());
  }

  @Test
  void tellsOfAScriptFileThatIsMissing() throws IOException {
    Path file = write("w.yaml", YAML);
    List<Path> tried = new ArrayList<>();
    assertThatThrownBy(() -> WorldFile.read(file, tried::add)).hasMessageContaining("cannot read");
    assertThat(tried).containsExactly(file, folder.resolve("my scripts/move.lua"));
  }

  @Test
  void carriesTheDemo() {
    assertThat(WorldFile.demo().document().name()).isEqualTo("hatchery");
  }

  private static JsonNode documentOf(Path file) throws IOException {
    return JSON.readTree(
        JsonOutput.json(out -> DocumentJson.write(out, WorldFile.read(file).document())));
  }

  private Path write(String name, String text) throws IOException {
    return save(name, text, UTF_8, false, false);
  }

  private Path save(String name, String text, Charset charset, boolean bom, boolean crlf)
      throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    String saved = (bom ? "\uFEFF" : "") + (crlf ? text.replace("\n", "\r\n") : text);
    return Files.writeString(file, saved, charset);
  }
}
