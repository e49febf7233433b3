package dev.hatchery.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.hatchery.client.Hatchery;
import dev.hatchery.client.Kind;
import dev.hatchery.client.World;
import dev.hatchery.server.HatcheryServer;
import dev.hatchery.server.TestCertificate;
import dev.hatchery.server.config.Limit;
import dev.hatchery.server.config.ServerConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClientCommandsTest {
  private static final String TOKEN = "a-token-for-this-test-alone";

  @AutoClose
  private final HatcheryServer server =
      HatcheryServer.start(ServerConfig.builder().adminToken(TOKEN).build());

  @AutoClose
  private final Hatchery hatchery = Hatchery.builder().address(server.url()).token(TOKEN).build();

  private final World yard = hatchery.world("yard");
  private Path file;
  private Path script;

  @BeforeEach
  void applyTheYard(@TempDir Path folder) throws IOException {
    script = Files.writeString(folder.resolve("walk.lua"), "function(e) e.x += 1 end");
    file =
        Files.writeString(
            folder.resolve("my yard.yaml"),
            """
            name: yard
            entities:
              - {tags: hen, data: {x: 0, y: 5}}
              - {tags: egg, data: {x: 9}}
            systems:
              - {name: walk, query: hen, scriptFile: walk.lua}
            """);
    assertThat(command("apply", file).exits(0).lines()).containsExactly("yard: created");
  }

  @Test
  void applyKeepsTheStateAndSwapsTheDefinitions() throws IOException {
    yard.tick(2);
    assertThat(command("apply", file).exits(0).lines()).containsExactly("yard: up to date");
    Files.writeString(script, "function(e) e.x += 10 end");
    assertThat(command("apply", file, "--dry-run").exits(0).lines())
        .containsExactly("yard: changed systems/walk (dry run)");
    assertThat(command("apply", file, "--json").exits(0).json().get("changed"))
        .hasToString("[\"systems/walk\"]");
    yard.tick();
    assertThat(yard.get(1).number("x")).isEqualTo(12);
    assertThat(yard.count("")).isEqualTo(2);
  }

  @Test
  void mistakesAreNamedBesideTheResult() throws IOException {
    assertThat(
            List.of(
                command("query", "yard", "--where", "x > 5"),
                command("query", "yard", "--where", "x > 5", "--count"),
                command("watch", "yard", "--where", "x > 5", "--until", "0")))
        .allSatisfy(
            run -> assertThat(run.exits(0).errors()).contains("warning: where:1: 'x' is nil"));
    Files.writeString(script, "function(e) e.x = world.count('hen', 'e.x > 5') end");
    assertThat(command("apply", file).exits(0).errors())
        .contains("warning: walk:1: world.count(q)");
  }

  @Test
  void trustAdmitsTheCertificateInItsFileAndNoOther(@TempDir Path folder) throws Exception {
    ServerConfig.Tls own = TestCertificate.selfSigned(folder, "EC", true);
    Path other = TestCertificate.selfSigned(folder, "EC", true).certificate();
    try (HatcheryServer secure = HatcheryServer.start(ServerConfig.builder().tls(own).build())) {
      Function<Path, Invocation> trusting =
          pem -> new Invocation("apply", file, "--url", secure.url(), "--trust", pem);

      assertThat(trusting.apply(other).exits(ExitCode.UNREACHABLE).errors())
          .hasLineCount(1)
          .contains("certificate");
      for (Path wrong : List.of(script, folder.resolve("absent.pem"))) {
        assertThat(trusting.apply(wrong).exits(2).errors())
            .hasLineCount(1)
            .contains(wrong.toString());
      }
      assertThat(trusting.apply(own.certificate()).exits(0).lines())
          .containsExactly("yard: created");
    }
  }

  @Test
  void applyWatchesThroughAMistake() throws IOException {
    try (Invocation watch = command("apply", file, "--watch", "--start")) {
      watch.prints("up to date");
      assertThat(yard.summary().running()).isTrue();
      Files.writeString(script, "function(e)\n  e.x = = 1\nend");
      watch.prints(script + ":2: ");
      Files.delete(script);
      watch.prints("no such file");
      Files.writeString(script, "function(e) e.x = -1 end");
      watch.prints("changed systems/walk");
      assertThat(yard.definition(Kind.SYSTEM, "walk").get("script").asText()).contains("-1");
    }
  }

  @Test
  void applyWatchRetriesASaveMadeWhileTheServerWasDown() throws IOException {
    try (Invocation watch = command("apply", file, "--watch")) {
      watch.prints("up to date");
      ServerConfig same = ServerConfig.builder().adminToken(TOKEN).port(server.port()).build();
      server.close();
      Files.writeString(script, "function(e) e.x = -1 end");
      watch.prints("Trying again");
      try (HatcheryServer unused = HatcheryServer.start(same)) {
        watch.prints("yard: created");
        assertThat(yard.definition(Kind.SYSTEM, "walk").get("script").asText()).contains("-1");
      }
    }
  }

  @Test
  void ticksAndListsWorlds() {
    assertThat(command("tick", "yard", 12).exits(0).lines()).containsExactly("yard is at tick 12.");
    assertThat(command("tick", "yard", "--json").exits(0).json().get("tick").asInt()).isEqualTo(13);
    assertThat(command("worlds").exits(0).lines())
        .containsExactly("NAME  TICK  ENTITIES  CLOCK", "yard  13    2         paused");
    assertThat(command("worlds", "--json").exits(0).json().at("/worlds/0/entityCount").asInt())
        .isEqualTo(2);
  }

  @Test
  void queriesThePresentAndThePast() {
    yard.tick(3);
    assertThat(command("query", "yard").exits(0).lines())
        .containsExactly("ID  TAGS  DATA", "1   hen   {\"x\":3,\"y\":5}", "2   egg   {\"x\":9}");
    assertThat(
            command("query", "yard", "!egg", "--at", 1, "--fields", "x", "--json")
                .exits(0)
                .json()
                .get("entities"))
        .hasToString("[{\"id\":1,\"tags\":[\"hen\"],\"data\":{\"x\":1}}]");
    assertThat(command("query", "yard", "--where", "e.x > 5", "--count").exits(0).lines())
        .containsExactly("1");
  }

  @Test
  void queriesOneInstantOverManyPages() {
    yard.eval("for i = 1, 2500 do world.ent('hen', {x = 0}) end");
    yard.start(200);
    JsonNode reply = command("query", "yard", "hen", "--json").exits(0).json();
    assertThat(reply.get("entities").findValues("x")).hasSize(2501).containsOnly(reply.get("tick"));
    assertThat(command("query", "yard", "--limit", 1001).exits(0).lines()).hasSize(1002);
  }

  @Test
  void evaluatesAndKeepsControlCharactersFromTheTerminal() {
    Invocation eval = command("eval", "yard", "print('\\27[2J') return {world.count('egg'), 'é'}");
    assertThat(eval.exits(0).lines()).containsExactly("[1,\"é\"]");
    assertThat(eval.errors().lines()).containsExactly("\\u001b[2J");
    assertThat(command("eval", "yard", "world.del(2)", "--dry-run").exits(0).errors())
        .contains("\"left\":[2]");
    assertThat(yard.count("egg")).isEqualTo(1);
    assertThat(command("eval", "yard", "\nerror('no')").exits(1).errors().lines())
        .containsExactly("hatchery: no (line 2)");
  }

  @Test
  void watchesChangesAndEvents() {
    try (Invocation watch = command("watch", "yard", "hen", "--until", 2, "--json")) {
      watch.prints("entered");
      yard.eval("world.get(1).y = nil world.emit('cluck', 7)");
      watch.prints("cluck");
      yard.tick();
      watch.prints("\"set\"");
      yard.untag(1, "hen");
      watch.prints("left");
      yard.tick();
      assertThat(watch.exits(0).lines())
          .containsSubsequence(
              "{\"tick\":0,\"changed\":{\"id\":1,\"unset\":[\"y\"]}}",
              "{\"tick\":1,\"changed\":{\"id\":1,\"set\":{\"x\":1}}}",
              "{\"tick\":1,\"left\":{\"id\":1}}");
    }
    assertThat(command("watch", "yard", "--until", 0).exits(0).lines()).hasSize(2);
  }

  @Test
  void exportsWhatRunWouldHavePrinted() throws IOException {
    yard.tick(5);
    JsonNode export = command("export", "yard", "--at", 4).exits(0).json();
    assertThat(export.get("entities"))
        .isEqualTo(new Invocation("run", file, "--ticks", 4).exits(0).json().get("entities"));
    Path saved = file.resolveSibling("saved.json");
    command("export", "yard", "-o", saved).exits(0);
    assertThat(Invocation.parse(Files.readString(saved))).isEqualTo(yard.export());
  }

  @Test
  void makesATokenThatAllowsOnlyItsRole() {
    String reader =
        command("token", "ann", "--role", "reader", "--worlds", "yard").exits(0).lines().get(0);
    new Invocation("query", "yard", "--url", server.url(), "--token", reader).exits(0);
    Invocation refused =
        new Invocation("tick", "yard", "--url", server.url(), "--token", reader, "--json");
    assertThat(Invocation.parse(refused.exits(1).errors()).get("code").asText())
        .isEqualTo("forbidden");
  }

  @Test
  void whatTicksPrintedComesBeforeTheirFailure() throws IOException {
    Files.writeString(script, "function(e) e.x += 1 assert(e.x < 3, 'tired') print(e.x) end");
    command("apply", file).exits(0);

    assertThat(command("tick", "yard", 5).exits(1).errors().lines())
        .containsExactly("1", "2", "hatchery: tired (system walk, line 1, entity 1, tick 3)");
  }

  @Test
  void soDoTheirSkippedErrorsAndWarnings() throws IOException {
    Files.writeString(
        file,
        """
        name: coop
        entities: [{tags: hen, data: {x: 0}}]
        systems:
          - {name: peck, onError: skip, script: "function() error('missed') end"}
          - {name: look, script: "local n = 0 return function() n += 1 end"}
          - {name: tire, script: "function() assert(world.tick < 2, 'tired') end"}
        """);
    command("apply", file).exits(0);
    String first = command("tick", "coop").exits(0).errors();
    assertThat(first).contains("skipped: ", "warning: ");
    hatchery.world("coop").rewind(0);

    assertThat(command("tick", "coop", 5).exits(1).errors()).startsWith(first).contains("tired");
    hatchery.world("coop").rewind(0);
    JsonNode problem = Invocation.parse(command("tick", "coop", 5, "--json").exits(1).errors());
    assertThat(problem.at("/errors/0/system").asText()).isEqualTo("peck");
    assertThat(problem.get("warnings")).isNotEmpty();
    assertThat(command("run", file, "--ticks", 5).exits(1).errors())
        .contains("missed", "warning: ", "tired");
  }

  @Test
  void listingsFitAServersShortPages() {
    ServerConfig config = ServerConfig.builder().limit(Limit.MAX_PAGE_ENTITIES, 1).build();
    try (HatcheryServer strict = HatcheryServer.start(config);
        Hatchery client = Hatchery.connect(strict.url())) {
      assertThat(client.createWorld(yard.export()).entities("")).hasSize(2);
      assertThat(new Invocation("query", "yard", "--url", strict.url()).exits(0).lines())
          .hasSize(3);
    }
  }

  @Test
  void anEmptyNameOrAnUnwritableFileGetsOneLine() {
    assertThat(command("tick", "").exits(2).errors()).hasLineCount(1).contains("'' is not a name");
    Path absent = file.resolveSibling("absent/yard.json");
    Invocation export = command("export", "yard", "-o", absent, "--json").exits(1);
    assertThat(Invocation.parse(export.errors()).get("detail").asText())
        .isEqualTo(absent + ": no such file or folder");
  }

  @Test
  void exitsWithACodeForEachKindOfFailure() {
    assertThat(command("tick", "yardd").exits(1).errors()).contains("'yardd'");
    assertThat(new Invocation("worlds", "--url", server.url(), "--token=").exits(1).errors())
        .contains("--token");
    command("eval", "yard").exits(2);
    new Invocation("worlds", "--url", "ftp://127.0.0.1").exits(2);
    server.close();
    assertThat(command("worlds").exits(3).errors().lines())
        .singleElement()
        .asString()
        .contains(Integer.toString(server.port()));
  }

  private Invocation command(Object... arguments) {
    Stream<Object> connection = Stream.of("--url", server.url(), "--token", TOKEN);
    return new Invocation(Stream.concat(Stream.of(arguments), connection).toArray());
  }
}
