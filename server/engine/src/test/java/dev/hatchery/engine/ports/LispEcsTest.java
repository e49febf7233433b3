package dev.hatchery.engine.ports;

import static dev.hatchery.engine.TestWorld.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.engine.TestWorld;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What programs written for the Lisp ECS do. */
class LispEcsTest {
  private final TestWorld world =
      new TestWorld(
          """
      {components: {place: {fields: {x: 'double', y: 'double'}}, drift: {fields: {x: 'double', y: 'double'}}},
       entities: [{data: {place: {x: 5, y: 6}, drift: {x: 1, y: 1}}}, {prototype: 1, data: {drift: {x: 3}}}, {prototype: 2, data: {drift: {y: 8}}}]}""");

  @BeforeEach
  void defineSystems() {
    world.system(
        "move",
        "query: 'place drift'",
        "function(e) e.place.x += e.drift.x e.place.y += e.drift.y end");
    world.system(
        "gaps",
        "query: 'place', combine: 2",
        "function(a, b) print(a.id .. b.id, b.place.x - a.place.x, b.place.y - a.place.y) end");
  }

  @Test
  void aPrototypeLendsWhatIsNotGiven() {
    assertThat(world.data(3)).isEqualTo(json("{place: {x: 5, y: 6}, drift: {x: 3, y: 8}}"));
  }

  @Test
  void oneSystemRunsAloneOrAllInACycle() {
    assertThat(world.run("gaps").logs()).containsExactly("12\t0\t0", "13\t0\t0", "23\t0\t0");
    assertThat(world.tick().logs()).containsExactly("12\t2\t0", "13\t2\t7", "23\t0\t7");
  }

  @Test
  void largerCombinationsSkipAnEntityThatLosesItsComponent() {
    world.eval("world.ent('place') world.ent('place')");
    world.system(
        "triples",
        "query: 'place', combine: 3",
        "function(a, b, c) print(a.id .. b.id .. c.id) if c.id == 4 then b.place = nil end end");
    assertThat(world.run("triples").logs()).containsExactly("123", "124", "134", "145");
  }
}
