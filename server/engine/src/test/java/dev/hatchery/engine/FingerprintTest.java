package dev.hatchery.engine;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.model.WorldDocument;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FingerprintTest {
  private static final String SMALL =
      """
      {tick: 4, nextId: 9, nextEventId: 3, seed: 5, players: ['ann'], started: ['first'],
       resources: {r: {list: [1, null, 'two', true]}},
       events: [{id: 2, tick: 6, name: 'bell'}],
       systems: [{name: 'first', stage: 'startup', script: 'function() end'},
                 {name: 'mourn', query: 'a,REMOVED', script: 'function(e) return 1 end'}],
       removed: {mourn: [{id: 7, tags: 'a', data: {}}]},
       entities: [{id: 1, tags: 'a', data: {x: 0.5}, groups: ['g']}, {id: 3, tags: 'b'}]}""";

  @Test
  void itNeverChangesSinceLogsHoldIt() {
    WorldDocument export = new TestWorld(SMALL).world.snapshot().toDocument("w");
    WorldDocument underRules2 =
        new WorldDocument(
            export.name(),
            export.settings(),
            export.definitions(),
            export.resources(),
            export.progress().toBuilder().rules(2).build(),
            export.entities());
    World world = World.restore(underRules2, 11, EngineOptions.standard());

    assertThat(world.fingerprint()).isEqualTo("76fc298a");
  }

  @ParameterizedTest
  @CsvSource({
    "tick: 4, tick: 5",
    "nextId: 9, nextId: 10",
    "nextEventId: 3, nextEventId: 4",
    "seed: 5, seed: 6",
    "ann, bob",
    "started: ['first'], started: []",
    "two, owt",
    "tick: 6, tick: 7",
    "return 1, return 2",
    "id: 7, id: 8",
    "x: 0.5, x: 0.25",
    "['g'], ['h']",
    "tags: 'b', tags: 'c'"
  })
  void inASmallWorldEachPartCounts(String part, String other) {
    assertThat(new TestWorld(SMALL.replace(part, other)).world.fingerprint())
        .isNotEqualTo(new TestWorld(SMALL).world.fingerprint());
  }

  @ParameterizedTest
  @CsvSource({"world.get(12345).x = 1", "world.res.list[777] = 1"})
  void oneDifferenceInALargeWorldIsMetSoonerOrLater(String change) {
    TestWorld same = large();
    TestWorld changed = large();
    same.eval("");
    changed.eval(change);

    int commits = 0;
    while (commits < 10_000 && same.world.fingerprint().equals(changed.world.fingerprint())) {
      same.world.apply(new Command.ClearEvents());
      changed.world.apply(new Command.ClearEvents());
      commits++;
    }

    assertThat(commits).isLessThan(10_000);
  }

  @ParameterizedTest
  @CsvSource({"2001", "10000000", "1000000000000"})
  void aDifferenceInMostEntitiesIsMetAtOnceWhateverTheGapsInTheIds(long lastId) {
    String document = "{entities: [%s {id: %d, tags: 'far'}]}";
    String many =
        IntStream.rangeClosed(1, 2000)
            .mapToObj("{id: %d, tags: 'm', data: {x: 1}},"::formatted)
            .collect(joining());
    TestWorld same = new TestWorld(document.formatted(many, lastId));
    TestWorld changed = new TestWorld(document.formatted(many.replace("x: 1", "x: 2"), lastId));

    for (int commit = 0; commit < 100; commit++) {
      assertThat(changed.world.fingerprint()).isNotEqualTo(same.world.fingerprint());
      same.world.apply(new Command.ClearEvents());
      changed.world.apply(new Command.ClearEvents());
    }
  }

  @Test
  void aRestoredWorldHasTheSameWhateverItsLayout() {
    TestWorld test = large();
    test.system("mourn", "query: 'm,REMOVED', every: 3", "function(e) end");
    test.system(
        "churn",
        "",
        """
        function()
          for i = 1, 300 do
            local e = world.get(math.random(20000))
            if e then world.del(e) end
            world.ent('m', {x = math.random(), pos = {x = i}})
          end
          world.emit('late', {}, {after = math.random(9)})
        end""");

    for (int i = 0; i < 20; i++) {
      test.tick();
      Snapshot now = test.world.snapshot();
      World restored = World.restore(now.toDocument("w"), now.seq(), EngineOptions.standard());

      assertThat(restored.fingerprint()).isEqualTo(test.world.fingerprint());
    }
  }

  private static TestWorld large() {
    TestWorld test = new TestWorld("{entities: [{tags: 'm', data: {x: 0}, count: 20000}]}");
    test.eval("local list = {} for i = 1, 5000 do list[i] = 0 end world.res.list = list");
    return test;
  }
}
