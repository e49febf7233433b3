package dev.hatchery.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.engine.error.ErrorCode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An op over many entities goes a page at a time, and must equal a script that takes each. */
class BatchChangesTest {
  private static final String DOCUMENT = "{components: {hp: {type: 'byte', default: 7}}}";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{x = i, on = i % 2 == 0, name = i % 3 == 0 and 'é' .. i or nil, hp = i % 9}",
        "{pos = {x = i, y = 1}, look = i % 5 == 0 and {n = 1, s = 's' .. i} or {n = 2}, bag = {i}}",
        "{x = i, ['f' .. i % 100] = i, ['g' .. i % 400] = 'text'}"
      })
  void opsOverManyEqualScripts(String data) {
    TestWorld byOps = populated(data);
    TestWorld byScript = populated(data);
    byOps.batch(
        """
        [{op: 'tag', query: 'a', tags: 'lit'}, {op: 'untag', query: 'lit', tags: 't1'},
         {op: 'tag', query: 't2', tags: 'hp'}, {op: 'delete', query: 'lit'},
         {op: 'spawn', tags: 'a', count: 1500, data: {x: 1, name: 'n', pos: {x: 1}, hp: 2}}]""");
    byScript.eval(
        """
        for e in world.select('a') do world.tag(e, 'lit') world.unt(e, 't1') end
        for e in world.select('t2') do world.tag(e, 'hp') end
        for e in world.select('lit') do world.del(e) end
        for i = 1, 1500 do world.ent('a', {x = 1, name = 'n', pos = {x = 1}, hp = 2}) end""");
    assertThat(byOps.entities()).isEqualTo(byScript.entities());
    assertThat(byOps.eval("return world.count('a')")).isEqualTo(1500.0);
    assertThat(byOps.world.bytes()).isEqualTo(byScript.world.bytes());
    byOps.checkStorage();
  }

  @Test
  void aFailedBatchPutsBackAllThatItDeleted() {
    TestWorld world = populated("{x = i, name = 'n' .. i}");
    String hash = world.world.snapshot().hash();
    Object count = world.eval("return world.count('a')");
    TestWorld.refusal(
        () -> world.batch("[{op: 'delete', query: 'a'}, {op: 'tag', id: 99999, tags: 'b'}]"));
    assertThat(world.world.snapshot().hash()).isEqualTo(hash);
    assertThat(world.eval("return world.count('a')")).isEqualTo(count);
    world.checkStorage();
  }

  /**
   * Deleted rows are freed only when a command commits, and their tags count as their data does.
   */
  @ParameterizedTest
  @ValueSource(ints = {10, 1000})
  void whatABatchHasDeletedIsHeldToTheLimit(int count) {
    String tag = "t".repeat(60);
    String spawn = "{op: 'spawn', tags: '%s', count: %d, data: {x: 1}}".formatted(tag, count);
    TestWorld sample = new TestWorld();
    sample.batch("[" + spawn + "]");
    long deleted = 4000 * sample.entity(1).bytes();
    String ops =
        "["
            + (spawn + ", {op: 'delete', query: '" + tag + "'}, ").repeat(4000 / count)
            + spawn
            + "]";

    TestWorld roomy = new TestWorld("{limits: {worldBytes: " + deleted + "}}");
    roomy.batch(ops);
    assertThat(roomy.entities()).hasSize(count);
    TestWorld tight = new TestWorld("{limits: {worldBytes: " + (deleted - 1) + "}}");
    assertThat(TestWorld.refusal(() -> tight.batch(ops)).code()).isEqualTo(ErrorCode.TOO_LARGE);
  }

  @Test
  void referencesObserversAndIndexesFollowADeleteOfMany() {
    TestWorld byOps = withFollowers();
    TestWorld byScript = withFollowers();
    TestWorld.refusal(
        () -> byOps.batch("[{op: 'delete', query: 'a'}, {op: 'tag', id: 99999, tags: 'b'}]"));
    byOps.batch("[{op: 'delete', query: 'a'}]");
    byScript.eval("for e in world.select('a') do world.del(e) end");

    assertThat(byOps.entities()).hasSize(500).isEqualTo(byScript.entities());
    assertThat(byOps.world.bytes()).isEqualTo(byScript.world.bytes());
    assertThat(byOps.eval("return #world.find('k', 1)")).isEqualTo(250.0);
    byOps.tick();
    assertThat(byOps.resource("left")).isEqualTo(1000.0);
    assertThat(byOps.resource("removed")).isEqualTo(1000.0);
    byOps.checkStorage();
  }

  /** Of each three, the first is tagged, the second goes with it, and the third loses a target. */
  private static TestWorld withFollowers() {
    TestWorld world =
        new TestWorld(
            """
            {components: {parent: {type: 'entity', onDelete: 'cascade'}, target: {type: 'entity'}},
             resources: {left: 0, removed: 0}}""");
    world.system("left", "query: 'm', when: 'left'", "function() world.res.left += 1 end");
    world.system("removed", "query: 'm,REMOVED'", "function() world.res.removed += 1 end");
    world.eval(
        """
        local last
        for i = 1, 500 do
          local first = world.ent('m,a', {k = i % 2, target = last})
          world.ent('m', {k = i % 2, parent = first})
          last = world.ent('m', {k = i % 2, target = first})
        end
        assert(#world.find('k', 1) == 750)""");
    world.tick();
    return world;
  }

  /** Only a field's first 65,536 holders are priced, and only among many names. */
  @Test
  void theSizeIsRightOnBothSidesOfThePricedHolders() {
    TestWorld world = new TestWorld();
    world.eval("for i = 1, 70 do world.ent('', {['f' .. i] = i}) end");
    world.batch("[{op: 'spawn', count: 65530, data: {x: 1}}]");
    world.eval("for i = 1, 12 do world.ent('late', {x = 1}) end");
    world.checkStorage();
    world.eval("for e in world.select('late') do world.del(e) end");
    world.checkStorage();
  }

  private static TestWorld populated(String data) {
    TestWorld world = new TestWorld(DOCUMENT);
    world.eval(
        """
        for i = 1, 2500 do
          local e = world.ent({(i < 1300 or i %% 50 == 0) and 'a' or 'b', 't' .. i // 7 %% 3}, %s)
          if i %% 11 == 0 then world.group_add('g', e) end
        end"""
            .formatted(data));
    return world;
  }
}
