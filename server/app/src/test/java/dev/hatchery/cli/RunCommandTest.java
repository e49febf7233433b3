package dev.hatchery.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.hatchery.server.Doubler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunCommandTest {
  private static final String DICE =
      """
      name: dice
      entities: [{tags: die, data: {rolls: 0}}]
      systems:
        - {name: roll, query: die, scriptFile: roll.lua}
      """;

  @TempDir Path folder;

  @Test
  void printsAnExportThatContinuesAsOneLongerRunWould() throws IOException {
    Path file = world("function(e) e.rolls += 1 e.face = math.random(1e9) print('rolled') end");
    Invocation three = new Invocation("run", file, "--ticks", 3).exits(0);
    assertThat(three.json().at("/entities/0/data/rolls").asInt()).isEqualTo(3);
    assertThat(three.errors().lines()).containsExactly("rolled", "rolled", "rolled");

    Path export = Files.write(folder.resolve("export.json"), three.lines());
    JsonNode five = new Invocation("run", file, "--ticks", 5).exits(0).json();
    assertThat(new Invocation("run", export, "--ticks", 2).exits(0).json()).isEqualTo(five);
    assertThat(
            new Invocation("run", file, "--ticks", 5, "--seed", 1).exits(0).json().at("/entities"))
        .isNotEqualTo(five.at("/entities"));
  }

  @Test
  void runsTheNativeSystemsOfAFolderOfJars() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("w.yaml"),
            "name: w\nentities: [{data: {x: 1}}]\nsystems: [{name: s, native: double}]\n");
    Doubler.writeJar(folder.resolve("a.jar"));

    JsonNode export =
        new Invocation("run", file, "--ticks", 3, "--plugins", folder).exits(0).json();
    assertThat(export.at("/entities/0/data/x").asInt()).isEqualTo(8);
    assertThat(new Invocation("run", file, "--ticks", 3).exits(1).errors())
        .contains("no plugin has the native system 'double'");

    Files.writeString(folder.resolve("b.jar"), "not a jar");
    assertThat(new Invocation("run", file, "--ticks", 3, "--plugins", folder).exits(1).errors())
        .hasLineCount(1)
        .contains("b.jar");
  }

  @Test
  void collectsColumnsAsTheyTurnUpUntilTheWorldStops() throws IOException {
    Path file =
        world(
            """
            function()
              world.res.n = -world.tick / 2
              world.res.by = world.tick == 1 and {a = true} or {b = {1, 2}}
              if world.tick == 2 then world.stop() end
            end""");
    Invocation run = new Invocation("run", file, "--ticks", 9, "--collect", "n, by,bye").exits(0);
    assertThat(run.lines()).containsExactly("tick,n,by.a,by.b", "1,-0.5,true,", "2,-1,,\"[1,2]\"");
    assertThat(run.errors()).contains("'bye'", "did you mean 'by'");
  }

  @Test
  void keepsTextFromBecomingAFormula() throws IOException {
    Path file =
        world(
            """
            local texts = {"=1+1", "+1", "-1", "@A1", " =1", "a,\\"b\\"\\nc"}
            return function() world.res["-say"] = texts[world.tick] end""");
    Path csv = folder.resolve("out.csv");
    Invocation run =
        new Invocation("run", file, "--ticks", 6, "--collect=-say", "--csv", csv).exits(0);
    assertThat(run.json().get("name").asText()).isEqualTo("dice");
    assertThat(csv)
        .hasContent("tick,'-say\n1,'=1+1\n2,'+1\n3,'-1\n4,'@A1\n5,' =1\n6,\"a,\"\"b\"\"\nc\"\n");
  }

  @Test
  void refusesMoreColumnsThanASpreadsheetHas() throws IOException {
    Path file =
        world(
            """
            function()
              local wide = {}
              for i = 1, 16382 + world.tick do wide["c" .. i] = i end
              world.res.wide = wide
            end""");
    Invocation run = new Invocation("run", file, "--ticks", 2, "--collect", "wide").exits(1);
    assertThat(run.errors()).contains("more than 16384 columns");
    assertThat(run.lines())
        .hasSize(2)
        .allSatisfy(l -> assertThat(l.split(",", -1)).hasSize(16_384));
  }

  @Test
  void namesTheLineOfAFailedTickAndKeepsTheRowsBeforeIt() throws IOException {
    Path file =
        world("function(e)\n  world.res.n = 1\n  if world.tick == 2 then error('jam') end\nend");
    Invocation run = new Invocation("run", file, "--ticks", 3, "--collect", "n").exits(1);
    assertThat(run.errors().lines())
        .containsExactly(folder.resolve("roll.lua") + ":3: jam (system roll, entity 1, tick 2)");
    assertThat(run.lines()).containsExactly("tick,n", "1,1");
  }

  @Test
  void namesTheLineOfAnEntityThatIsRefused() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("w.yaml"),
            """
            name: w
            components: {level: {type: byte}}
            entities:
              - data: {level: 1}
              - data: {level: 300}
              - data: {level: 2}
            """);
    Invocation run = new Invocation("run", file, "--ticks", 1).exits(1);
    assertThat(run.errors()).startsWith(file + ":5: ").contains("300");
    assertThat(run.lines()).isEmpty();
  }

  @Test
  void saysInOneLineWhatCannotBeReadOrWritten() throws IOException {
    Path missing = folder.resolve("no/such.yaml");
    assertThat(new Invocation("run", missing, "--ticks", 1).exits(1).errors().lines())
        .containsExactly(missing + ": no such file or folder");
    Path file = world("function() end");
    assertThat(
            new Invocation("run", file, "--ticks", 1, "--collect", "n", "--csv", missing)
                .exits(1)
                .errors()
                .lines())
        .containsExactly("hatchery: " + missing + ": no such file or folder");
    new Invocation("run", file, "--ticks", -1).exits(2);
  }

  private Path world(String script) throws IOException {
    Files.writeString(folder.resolve("roll.lua"), script);
    return Files.writeString(folder.resolve("dice.yaml"), DICE);
  }
}
