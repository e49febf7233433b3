package dev.hatchery.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.model.Definition;
import dev.hatchery.engine.model.SystemStatus;
import dev.hatchery.engine.value.JsonObject;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** A fork that takes over a retired sibling's scripts is like any other. */
class RetiredWorldTest {
  /** Its top level is long enough to call the pacer, which shows that it was loaded. */
  private static final String ROAM =
      """
      local calls, steps = 0, {}
      for i = 1, 300000 do steps[i % 7 + 1] = i % 3 end
      return function(e)
        local g = world.grid.g
        calls += 1
        if world.res.spin then for i = 1, 300000 do calls += 1 end end
        for _, other in ipairs(world.near(e, 6, "m")) do e.seen += world.offset(e, other) end
        e.x = (e.x + steps[math.random(7)] + calls) % g.width
        g:set(e.x, 0, 1)
        if world.has(e, "old") then world.del(e) elseif math.random() < 0.3 then world.tag(e, "old") end
        if math.random() < 0.3 then world.ent("m", {x = 1, y = 0, seen = g:count(1)}) end
      end""";

  private final List<World> retired = new ArrayList<>();
  private int paced;
  private boolean failing;
  private final EngineOptions options = EngineOptions.standard().withPacer(this::pace);
  private final Snapshot start = model();

  private void pace() {
    paced++;
    if (failing) {
      throw new OutOfMemoryError("as if the heap were full");
    }
  }

  private Snapshot model() {
    TestWorld world =
        new TestWorld(
            """
            {resources: {side: 20}, wrap: [{resource: 'side'}, 20],
             grids: {g: {size: [{resource: 'side'}, 2], type: 'byte'}},
             entities: [{tags: 'm', data: {x: 0, y: 0, seen: 0}, count: 20}]}""",
            options);
    world.system("roam", "query: 'm'", ROAM);
    return world.world.snapshot();
  }

  private TestWorld fork(long seed, double side, EngineOptions with) {
    return new TestWorld(World.fork(start, seed, JsonObject.of(Map.of("side", side)), with));
  }

  /** What it leaves is held weakly, so the test keeps the world. */
  private void retire(TestWorld world) {
    world.world.retire();
    retired.add(world.world);
  }

  private boolean nextForkLoads() {
    paced = 0;
    fork(1, 20, options);
    return paced > 0;
  }

  @Test
  void oneForkTakesOverFromEachRetiredWorld() {
    assertThat(nextForkLoads()).isTrue();
    TestWorld first = fork(1, 20, options);
    first.tick(2);
    retire(first);

    assertThat(nextForkLoads()).isFalse();
    retire(first);
    assertThat(nextForkLoads()).isTrue();
  }

  @Test
  void theHeirRunsAsTheGeneralTierDoesWhateverItsSiblingDid() {
    List<Consumer<TestWorld>> changes =
        List.of(
            world -> {},
            world -> world.eval("world.ent('a,b') world.tag(1, 'old') world.tag(2, 'c')"),
            world -> world.eval("for i = 1, 1100 do world.ent('z', {x = i, y = 9}) end"),
            world -> {},
            world -> world.define(Definition.Kind.COMPONENT, "seen", "{type: 'float'}"),
            world -> {},
            world -> world.define(Definition.Kind.GRID, "a", "{size: [2, 2], type: 'byte'}"));
    long seed = 0;
    for (double side : new double[] {20, 9}) {
      for (Consumer<TestWorld> change : changes) {
        TestWorld heir = fork(++seed, side, options);
        TestWorld plain = fork(seed, side, options.withKernels(false));
        for (TestWorld world : List.of(heir, plain)) {
          change.accept(world);
          world.tick(4);
        }

        SystemStatus status = heir.world.system("roam");
        assertThat(status.specialized()).isTrue();
        assertThat(status.runs()).isEqualTo(4);
        assertThat(status.lastSteps()).isEqualTo(plain.world.system("roam").lastSteps());
        assertThat(heir.world.bytes()).isEqualTo(plain.world.bytes());
        assertThat(heir.world.snapshot().hash()).isEqualTo(plain.world.snapshot().hash());
        retire(heir);
      }
    }
    assertThat(retired.stream().map(world -> world.snapshot().hash())).doesNotHaveDuplicates();
  }

  @Test
  void theHeirKeepsNoEventOfItsSibling() {
    TestWorld source = new TestWorld("{resources: {n: 0, p: {k: 1}}}", options);
    source.system(
        "hear",
        "on: 'a'",
        "function(event) local p = world.res.p if p then world.res.n += event.data.n * p.k end end");
    Snapshot pattern = source.world.snapshot();
    TestWorld first = new TestWorld(World.from(pattern, options));
    WeakReference<Object> data = post(first);
    first.tick(3);
    assertThat(first.resource("n")).isEqualTo(1.0);
    retire(first);
    TestWorld heir = new TestWorld(World.from(pattern, options));
    first = null;
    retired.clear();

    System.gc();

    assertThat(data.get()).isNull();
    post(heir);
    heir.tick();
    assertThat(heir.world.system("hear").specialized()).isTrue();
  }

  private static WeakReference<Object> post(TestWorld world) {
    Command.PostEvent event = new Command.PostEvent("a", Map.of("n", 1), null, false);
    world.world.apply(event);
    return new WeakReference<>(event.data());
  }

  @Test
  void aWorldThatWasCutShortLeavesNothing() {
    TestWorld world = fork(1, 20, options);
    world.world.apply(new Command.SetResource("spin", true));
    failing = true;
    assertThatThrownBy(world::tick).isInstanceOf(OutOfMemoryError.class);
    failing = false;
    retire(world);

    assertThat(nextForkLoads()).isTrue();
  }

  @Test
  void aRetiredWorldCanOnlyBeRead() {
    TestWorld world = fork(1, 20, options);
    retire(world);

    assertThatIllegalStateException().isThrownBy(world::tick);
    assertThatIllegalStateException().isThrownBy(world.world::systems);
    assertThatIllegalStateException().isThrownBy(() -> world.world.system("roam"));
    assertThatIllegalStateException().isThrownBy(world.world::schedule);
    assertThat(world.entities()).hasSize(20);
  }
}
