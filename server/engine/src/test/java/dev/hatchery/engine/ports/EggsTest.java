package dev.hatchery.engine.ports;

import static dev.hatchery.engine.TestWorld.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.engine.TestWorld;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What programs written for eggs.p8 do. */
class EggsTest {
  private final TestWorld world = new TestWorld();

  @Test
  void tagsChooseWhichWayAnEntityDrifts() {
    world.eval(
        "for _, tags in ipairs{'blue,mov', 'red,mov', 'blue', 'yellow'} do world.ent(tags, {x = 100}) end");
    world.system("east", "query: 'red,mov'", "function(dot) dot.x = (dot.x + 1) % 128 end");
    world.system("west", "query: 'blue,mov'", "function(dot) dot.x = (dot.x - 1) % 128 end");
    world.tick(30);
    assertThat(world.column("x")).containsExactly(70.0, 2.0, 100.0, 100.0);
  }

  @Test
  void entitiesAgeAreRetaggedAndDie() {
    world.eval("world.ent('living', {age = 0}) world.ent('living', {age = 2})");
    world.system(
        "life",
        "query: 'living'",
        """
        function(being)
          being.age += 1
          if being.age > 3 then world.del(being)
          elseif being.age > 1 and not world.msk(being).adult then world.tag(being, 'adult') world.unt(being, 'young') end
        end""");
    world.tick(2);
    assertThat(world.ids("adult")).containsExactly(1L).isEqualTo(world.ids(""));
  }

  @Test
  void aSystemRunsConditionallyAndInsideAWrapper() {
    world.spawn("living", "{age: 0}");
    world.system(
        "grow",
        "query: 'living', stage: 'manual'",
        "function(being) being.age += world.res.years end");
    world.system(
        "wrapper",
        "",
        """
        function()
          if world.tick % 2 == 1 then return end
          world.res.years = 10
          world.run('grow')
          world.res.years = nil
          world.res.oldest = world.first('living').age
        end""");
    world.tick(5);
    assertThat(world.world.snapshot().resources()).isEqualTo(json("{oldest: 20}"));
  }

  @Test
  void entitiesAreCollectedAndSortedInsideOneRun() {
    world.eval("for _, y in ipairs{30, 10, 20} do world.ent('drawable', {y = y}) end");
    world.system(
        "draw",
        "",
        """
        function()
          local queue = {}
          for sprite in world.select('drawable') do queue[#queue + 1] = sprite end
          table.sort(queue, function(p, q) return p.y < q.y end)
          world.res.order = queue
        end""");
    world.tick();
    assertThat(world.resource("order")).isEqualTo(json("[2, 3, 1]"));
  }

  @Test
  void layersAreDrawnBySystemsThatShareAFunction() {
    world.eval("world.res.order = {} world.ent('drawable,front') world.ent('drawable,back')");
    world.module("paint", "return function(sprite) table.insert(world.res.order, sprite) end");
    List.of("back", "front")
        .forEach(
            layer ->
                world.system(layer, "query: 'drawable," + layer + "'", "return require('paint')"));
    world.tick();
    assertThat(world.resource("order")).isEqualTo(json("[2, 1]"));
  }
}
