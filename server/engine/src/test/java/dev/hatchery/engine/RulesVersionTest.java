package dev.hatchery.engine;

import static dev.hatchery.engine.TestWorld.refusal;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.json.DocumentJson;
import dev.hatchery.engine.json.Formats;
import dev.hatchery.engine.json.JsonOutput;
import dev.hatchery.engine.model.Progress;
import dev.hatchery.engine.model.RulesVersion;
import dev.hatchery.engine.model.WorldDocument;
import dev.hatchery.engine.value.JsonObject;
import org.junit.jupiter.api.Test;

/** Which rules a world has, by the way that it came to be. */
class RulesVersionTest {
  private static final EngineOptions OPTIONS = EngineOptions.standard();
  private static final int NEWEST = RulesVersion.newest();
  private static final Command UPGRADE = new Command.UpgradeRules(NEWEST);

  /** An export that states no rules, and is over its size. */
  private static final String OLD =
      """
      {"name": "w", "tick": 3, "nextId": 2, "limits": {"worldBytes": 2000},
       "systems": [{"name": "s", "query": "a", "script": "function(e) e.x += 1 end"}],
       "entities": [{"id": 1, "tags": "a", "data": {"x": 3}}]}""";

  @Test
  void newAndImportedWorldsGetTheNewest() {
    assertThat(new TestWorld().world.rules()).isEqualTo(NEWEST);
    assertThat(World.create(parse(OLD), OPTIONS).rules()).isEqualTo(NEWEST);
    assertThat(new TestWorld("{tick: 1, rules: 1}").world.rules()).isEqualTo(NEWEST);
  }

  @Test
  void aRestoredWorldKeepsWhatItsExportSays() {
    World world = old();
    assertThat(world.rules()).isEqualTo(1);
    assertThat(restored(world).rules()).isEqualTo(1);

    world.apply(UPGRADE);

    assertThat(restored(world).rules()).isEqualTo(NEWEST);
  }

  @Test
  void anUpgradeTakesOneSeqAndKeepsTheHashEvenInAFullWorld() {
    World world = old();
    Snapshot before = world.snapshot();

    assertThat(world.apply(UPGRADE).seq()).isEqualTo(before.seq() + 1);

    assertThat(before.rules()).isEqualTo(1);
    assertThat(world.snapshot().rules()).isEqualTo(NEWEST);
    assertThat(world.snapshot().hash()).isEqualTo(before.hash());
    assertThat(world.bytes()).isGreaterThan(2000).isEqualTo(restored(world).bytes());
  }

  @Test
  void neitherAnUndoNorAnOlderNumberTakesAWorldBack() {
    TestWorld test = new TestWorld(old());
    test.world.apply(UPGRADE);

    refusal(() -> test.eval("error('no')"));
    test.world.apply(new Command.UpgradeRules(1));

    assertThat(test.world.rules()).isEqualTo(NEWEST);
  }

  @Test
  void aCopyKeepsItsRulesButAForkOrARewindGoesOnUnderTheNewest() {
    Snapshot past = old().snapshot();
    World fork = World.fork(past, null, JsonObject.EMPTY, OPTIONS);
    World rewound = World.rewind(past, past, OPTIONS);

    assertThat(World.from(past, OPTIONS).rules()).isEqualTo(1);
    for (World world : new World[] {fork, rewound}) {
      assertThat(world.rules()).isEqualTo(NEWEST);
      assertThat(world.snapshot().hash()).isEqualTo(past.hash());
      assertThat(world.bytes()).isEqualTo(restored(world).bytes());
    }
  }

  @Test
  void statingRulesDoesNotMakeADocumentAnExport() {
    assertThat(parse("{\"name\": \"w\", \"rules\": 1}").progress()).isNull();
  }

  @Test
  void rulesThatThisReleaseLacksAreRefused() {
    assertThat(refusal(() -> new Command.UpgradeRules(NEWEST + 1)).detail())
        .contains("rules " + (NEWEST + 1) + " need a newer Hatchery");
    assertThat(refusal(() -> Progress.builder().rules(0).build()).detail())
        .isEqualTo("'rules' count from 1");
  }

  private static World old() {
    WorldDocument export = parse(OLD);
    return World.restore(
        export.withSettings(
            export.settings().withLimits(export.settings().limits().over(OPTIONS.defaults()))),
        7,
        OPTIONS);
  }

  private static World restored(World world) {
    byte[] json = JsonOutput.json(out -> DocumentJson.write(out, world.snapshot().toDocument("w")));
    return World.restore(parse(new String(json, UTF_8)), world.seq(), OPTIONS);
  }

  private static WorldDocument parse(String json) {
    return DocumentJson.read(() -> Formats.json().createParser(json));
  }
}
