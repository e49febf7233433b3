package dev.hatchery.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hatchery.client.Hatchery;
import dev.hatchery.server.HatcheryServer;
import dev.hatchery.server.config.ServerConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SweepTest {
  private static final String WORLD =
      """
      name: grow
      seed: 4
      resources: {p: {rate: 1, label: a, on: true, size: 2}, census: {n: 0}}
      grids: {g: {size: [{resource: p.size}, 1]}}
      entities: [{tags: a, data: {pos: {x: 0}, name: "=1+1"}, count: 2}, {tags: b}]
      systems:
        - name: grow
          script: |
            function()
              local c, p = world.res.census, world.res.p
              c.n += p.rate
              assert(c.n ~= 39, "unlucky")
              if p.rate == 7 then c.late = p.label end
              if c.n >= 1e9 then world.stop() end
              world.res.noise, world.res.width = math.random(), world.grid.g.width
            end
        - {name: walk, query: a, script: "function(e) e.pos.x += e.id end"}
      """;

  @AutoClose
  private static final HatcheryServer server = HatcheryServer.start(ServerConfig.builder().build());

  @AutoClose private static final Hatchery hatchery = Hatchery.connect(server.url());

  @TempDir Path folder;

  @BeforeEach
  void writeTheWorld() throws IOException {
    Files.writeString(folder.resolve("w.yaml"), WORLD);
  }

  @Test
  void noTwoColumnsShareAName() throws IOException {
    Files.writeString(folder.resolve("w.yaml"), "{name: w, resources: {seed: 1, c: {n: 2}}}");
    assertThat(run("--ticks 1 --set seed=7 --collect c,c.n").exits(0).lines())
        .containsExactly("seed (value),seed,tick,c.n,c.n (value)", "7,0,1,2,2");
  }

  @Test
  void runsEveryCombinationInOrder() {
    assertThat(
            run("--ticks 1 --set p.rate=0.1:0.3:0.1 --set p.size=3,5 --seeds 9007199254740993 --collect census.n,width")
                .exits(0)
                .lines())
        .containsExactly(
            "p.rate,p.size,seed,tick,census.n,width",
            "0.1,3,9007199254740993,1,0.1,3",
            "0.1,5,9007199254740993,1,0.1,5",
            "0.2,3,9007199254740993,1,0.2,3",
            "0.2,5,9007199254740993,1,0.2,5",
            "0.3,3,9007199254740993,1,0.3,3",
            "0.3,5,9007199254740993,1,0.3,5");
  }

  @Test
  void aRunOfASweepIsTheRunWithThatSeed() {
    String alone = run("--ticks 1 --seed 2 --collect noise").exits(0).lines().get(1);
    List<String> swept = run("--ticks 1 --seeds 1..2 --collect noise").exits(0).lines();
    assertThat(swept.get(2)).isEqualTo("2," + alone);
    assertThat(swept.get(1)).isNotEqualTo("1," + alone);
  }

  @Test
  void thinsTheRowsAndEndsWhereTheWorldStops() {
    assertThat(run("--ticks 5 --every 2").exits(0).lines())
        .containsExactly("seed,tick", "4,2", "4,4");
    assertThat(run("--ticks 5 --every 2 --final --set p.rate=1,5e8").exits(0).lines())
        .containsExactly("p.rate,seed,tick", "1,4,2", "1,4,4", "1,4,5", "500000000,4,2");
  }

  @Test
  void aColumnMayTurnUpInALaterRunAndTextStaysText() throws IOException {
    String sweep = "--ticks 1 --set p.rate=1,7 --set p.label=@x --collect census";
    List<String> table =
        List.of("p.rate,p.label,seed,tick,census.n,census.late", "1,'@x,4,1,1,", "7,'@x,4,1,7,'@x");
    assertThat(run(sweep).exits(0).lines()).isEqualTo(table);
    assertThat(run(sweep + " --csv", folder.resolve("t.csv")).exits(0).lines()).isEmpty();
    assertThat(Files.readAllLines(folder.resolve("t.csv"))).isEqualTo(table);
  }

  @Test
  void aPathThatNeverHadAValueKeepsItsColumn() throws IOException {
    String sweep = "--ticks 1 --seeds 1 --collect widht,census.n";
    List<String> table = List.of("seed,tick,widht,census.n", "1,1,,1");
    Invocation printed = run(sweep).exits(0);
    assertThat(printed.lines()).isEqualTo(table);
    assertThat(printed.errors()).contains("no value of the resource 'widht'");
    run(sweep + " --csv", folder.resolve("t.csv")).exits(0);
    assertThat(Files.readAllLines(folder.resolve("t.csv"))).isEqualTo(table);
  }

  @Test
  void aServerThatIsNotThereLeavesAnEarlierTable() throws IOException {
    Path table = Files.writeString(folder.resolve("t.csv"), "earlier");
    HatcheryServer gone = HatcheryServer.start(ServerConfig.builder().build());
    gone.close();
    run("--ticks 1 --seeds 1 --url " + gone.url() + " --csv", table).exits(3);
    assertThat(table).hasContent("earlier");
  }

  @Test
  void aFailingRunIsNamedAndTheOthersAreKept() {
    Invocation sweep = run("--ticks 3 --set p.rate=13,2 --collect census.n").exits(1);
    assertThat(sweep.lines())
        .containsExactly(
            "p.rate,seed,tick,census.n", "13,4,1,13", "13,4,2,26", "2,4,1,2", "2,4,2,4", "2,4,3,6");
    assertThat(sweep.errors())
        .contains("p.rate=13 seed=4: failed: ", "w.yaml:12: ", "unlucky", "1 of 2 runs failed");
  }

  @Test
  void writesARowForEachEntityAndKeptTick() throws IOException {
    Path agents = folder.resolve("agents.csv");
    for (String where : List.of("", " --url " + server.url())) {
      run(
              "--ticks 3 --every 2 --final --entities a --fields pos.x,name"
                  + where
                  + " --entities-csv",
              agents)
          .exits(0);
      assertThat(Files.readAllLines(agents))
          .containsExactly(
              "seed,tick,id,pos.x,name",
              "4,2,1,2,'=1+1",
              "4,2,2,4,'=1+1",
              "4,3,1,3,'=1+1",
              "4,3,2,6,'=1+1");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--ticks 1500 --set p.rate=7,13,1e7 --set p.size=0,4 --seeds -1..0 --collect noise,census,width",
        "--ticks 70 --set p.rate=13,2,3e7 --every 32 --final --collect census.n,nothing",
        "--ticks 20 --set p.rate=13,2 --every 2",
        "--ticks 3 --collect noise"
      })
  void givesTheSameWhateverTheThreadsOrServer(String flags) {
    int code = flags.contains("13") ? 1 : 0;
    Invocation one = run(flags + " --jobs 1").exits(code);
    assertThat(one.lines()).hasSizeGreaterThan(3);
    for (String other : List.of(" --jobs 5", " --url " + server.url())) {
      Invocation again = run(flags + other).exits(code);
      assertThat(again.lines()).isEqualTo(one.lines());
      assertThat(again.errors()).isEqualTo(one.errors());
    }
    assertThat(hatchery.worlds()).isEmpty();
  }

  @Test
  void aServerGivesTheExportOfOneRunToo() {
    assertThat(run("--ticks 3 --url " + server.url()).exits(0).json())
        .isEqualTo(run("--ticks 3").exits(0).json());
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " --every 2", " --every 32"})
  void aFailingRunEndsWithItsLastGoodTickAndWhatItPrinted(String every) throws IOException {
    Files.writeString(
        folder.resolve("w.yaml"), WORLD.replace("c.n += p.rate", "c.n += p.rate print(c.n)"));
    for (String where : List.of("", " --url " + server.url())) {
      Invocation sweep =
          run("--ticks 9 --set p.rate=13,39 --final --collect census.n" + every + where).exits(1);

      assertThat(sweep.lines())
          .containsExactly("p.rate,seed,tick,census.n", "13,4,2,26", "39,4,0,0");
      assertThat(sweep.errors().lines()).startsWith("p.rate=13 seed=4: 13", "p.rate=13 seed=4: 26");
    }
  }

  @ParameterizedTest
  @CsvSource({"--csv, w.yaml", "--entities-csv, ./agents.csv"})
  void aTableIsNotWrittenOverTheWorldsOwnFiles(String flag, String name) throws IOException {
    Files.writeString(folder.resolve("w.yaml"), "{name: w, entities: [{file: agents.csv}]}");
    Files.writeString(folder.resolve("agents.csv"), "x\n1\n");
    String before = Files.readString(folder.resolve(name));

    assertThat(run("--ticks 1 --collect n " + flag, folder.resolve(name)).exits(2).errors())
        .contains("write the table to another file");
    assertThat(folder.resolve(name)).hasContent(before);
  }

  @Test
  void rowsComeAsRunsEndAndAnInterruptedSweepLeavesNoFork() {
    try (Invocation sweep =
        run(
            "--ticks 999999999 --set p.rate=1e9,0,0 --final --collect census.n --url "
                + server.url())) {
      sweep.prints("1000000000,4,1,1000000000");
      assertThat(hatchery.worlds()).isNotEmpty();
    }
    await().untilAsserted(() -> assertThat(hatchery.worlds()).isEmpty());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      --set p.rat=1                    | did you mean 'p.rate'
      --set p.rate                     | PATH=VALUES
      --set p.rate=1;2                 | '1;2' is not a number
      --set p.rate=0:0.1:1             | FIRST:LAST:STEP
      --set p.rate=1:0:1               | do not lead to its end
      --set p.rate=0:1:1e-300          | at most 1000000 runs
      --set p.rate=1..2000 --seeds 1..999 | at most 1000000 runs
      --set p.rate=9007199254740993    | would lose digits
      --set p.on=yes                   | not true or false
      --set p.rate=1 --set p.rate=2    | given twice
      --seeds 1-30                     | such as 1..30
      --seeds 1..2 --seed 3            | not both
      --every 0                        | 1 or more
      --entities a                     | need --entities-csv
      """)
  void refusesAMistakeBeforeAnyRun(String flags, String message) {
    Invocation refused = run("--ticks 1 " + flags).exits(2);
    assertThat(refused.errors()).contains(message);
    assertThat(refused.lines()).isEmpty();
  }

  private Invocation run(String flags, Object... more) {
    Object[] start = {"run", folder.resolve("w.yaml")};
    return new Invocation(Stream.of(start, flags.split(" "), more).flatMap(Stream::of).toArray());
  }
}
