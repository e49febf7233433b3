package dev.hatchery.engine.ports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.engine.TestWorld;
import dev.hatchery.engine.model.Schedule;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What programs written for SoftTouch.ECS do. */
class SoftTouchTest {
  private final TestWorld world =
      new TestWorld("{stages: ['input', 'main'], resources: {population: 3}}");

  @BeforeEach
  void populateAtStartup() {
    world.system(
        "populate",
        "stage: 'startup'",
        "function() for i = 1, world.res.population do world.ent('person', {name = 'p' .. i, age = i, height = 1}) end end");
  }

  @Test
  void startupRunsOnceAndStagesInOrder() {
    world.system(
        "greet", "stage: 'main', query: 'person'", "function(p) print('hello ' .. p.name) end");
    world.system(
        "rename",
        "stage: 'input', query: 'person'",
        "function(p) if p.name == 'p2' then p.name = 'second' end end");
    world.tick();
    assertThat(world.tick().logs()).containsExactly("hello p1", "hello second", "hello p3");
  }

  @Test
  void oneSystemUsesSeveralQueries() {
    world.spawn("camera", "{}");
    world.system(
        "look",
        "stage: 'main', query: 'camera'",
        "function(camera) camera.ages = 0 for p in world.select('person') do camera.ages += p.age end end");
    world.tick();
    assertThat(world.data(1).get("ages")).isEqualTo(6.0);
  }

  @Test
  void systemsThatDoNotConflictRunTogetherAndTheRestSayWhyNot() {
    world.system("age", "stage: 'main', query: 'person'", "function(p) p.age += 1 end");
    world.system("grow", "stage: 'main', query: 'person'", "function(p) p.height *= 2 end");
    world.system("stoop", "stage: 'main', query: 'person'", "function(p) p.height -= p.age end");
    world.system("greet", "stage: 'main', query: 'person'", "function(p) print(p.name) end");
    world.tick();
    List<Schedule.Group> groups = world.world.schedule().stages().get(2).groups();
    assertThat(groups)
        .extracting(Schedule.Group::systems)
        .containsExactly(List.of("age", "grow"), List.of("stoop"), List.of("greet"));
    assertThat(groups.get(1).reason()).isEqualTo("'age' writes 'age', which 'stoop' reads");
    assertThat(groups.get(2).reason()).contains("general tier", "calls print");
    assertThat(world.column("height")).containsExactly(0.0, -1.0, -2.0);
  }
}
