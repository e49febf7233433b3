package dev.hatchery.engine.ports;

import static dev.hatchery.engine.TestWorld.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.engine.TestWorld;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What programs in the Layer-Entity-Event-Behavior pattern do. */
class LayersAndBehaviorsTest {
  private final TestWorld world = new TestWorld();

  @BeforeEach
  void defineBehaviors() {
    world.module(
        "act",
        """
        local act = {}
        function act.age(self) self.age = (self.age or 0) + 1 end
        function act.monster(self) act.age(self) self.x += world.invoke(self, 'think', 2) or 0 end
        function act.flee(self, speed) return -speed end
        function act.wound(self, by) self.hp -= by.damage world.del(by) end
        return act""");
  }

  @Test
  void anEventReachesEachEntitysOwnBehaviorWhichMayDelegate() {
    world.spawn("enemies", "{x: 0, update: 'act.monster', think: 'act.flee'}");
    world.spawn("enemies", "{x: 0, update: 'act.monster'}");
    world.spawn("items", "{x: 0, update: 'act.age'}");
    world.spawn("items", "{x: 0}");
    world.system(
        "update",
        "",
        "function() for _, layer in ipairs{'enemies', 'items'} do for e in world.select(layer) do world.invoke(e, 'update') end end end");
    assertThat(world.tick().warnings()).isEmpty();
    world.tick();
    assertThat(world.column("x")).containsExactly(-4.0, 0.0, 0.0, 0.0);
    assertThat(world.column("age")).containsExactly(2.0, 2.0, 2.0, null);
  }

  @Test
  void twoLayersCollideAndASpentBulletHitsNoMore() {
    world.spawn("bullets", "{x: 0, y: 0, damage: 3}");
    List.of(1, -1, 9)
        .forEach(x -> world.spawn("enemies", "{x: " + x + ", y: 0, hp: 5, shot: 'act.wound'}"));
    world.system(
        "hits",
        "query: 'bullets', against: 'enemies', within: 2",
        "function(bullet, enemy) world.invoke(enemy, 'shot', bullet) end");
    world.tick();
    assertThat(world.column("hp")).containsExactly(2.0, 5.0, 5.0);
  }

  @Test
  void aMisspeltBehaviorNamesItsField() {
    world.spawn("", "{update: 'act.monstr'}");
    assertThat(refusal(() -> world.eval("world.invoke(1, 'update')")).detail())
        .contains("'update'", "act.monstr");
  }
}
