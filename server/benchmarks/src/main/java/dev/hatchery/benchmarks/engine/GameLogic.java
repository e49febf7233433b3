package dev.hatchery.benchmarks.engine;

import dev.hatchery.engine.model.SystemDef;
import dev.hatchery.engine.model.SystemStatus;
import java.util.List;

/** Systems that need the general tier, beside the reference Lua on the same source. */
final class GameLogic {
  private static final int COUNT = 100_000;

  private GameLogic() {}

  static List<Comparison> comparisons() {
    return List.of(
        row(
            "strings",
            "{name = 'unit' .. i, hp = i % 100, label = ''}",
            "#e.label",
            """
            return function(e)
              e.hp = (e.hp + 7) % 100
              local label = string.format('%s [%d]', e.name:sub(1, 1):upper() .. e.name:sub(2), e.hp)
              if e.name:find('7', 1, true) then label = label .. '*' end
              e.label = label
            end"""),
        row(
            "inventories",
            "{bag = {{kind = 'gem', n = i % 5}, {kind = 'key', n = 1}, {kind = 'food', n = 3}}, load = 0}",
            "e.load + #e.bag",
            """
            local weights = {gem = 0.5, key = 0.1, food = 1, coin = 0.01}
            return function(e)
              local bag, load = e.bag, 0
              for _, item in ipairs(bag) do load = load + weights[item.kind] * item.n end
              e.load = load
              if #bag > 4 then table.remove(bag) else table.insert(bag, {kind = 'coin', n = #bag}) end
            end"""),
        row(
            "state machines",
            "{state = ({'idle', 'walk', 'fight'})[i % 3 + 1], timer = i % 7, x = 0, hp = 100}",
            "e.x + e.hp + e.timer",
            """
            local states = {
              idle = function(e) e.hp = math.min(100, e.hp + 1) return 'walk' end,
              walk = function(e, dt) e.x = e.x + 3 * dt return e.hp > 50 and 'fight' or 'idle' end,
              fight = function(e) e.hp = e.hp - 2 return 'idle' end,
            }
            return function(e, dt)
              local following = states[e.state](e, dt)
              e.timer = e.timer - 1
              if e.timer <= 0 then e.state, e.timer = following, 7 end
            end"""),
        row(
            "other entities",
            "{x = noise(i, 1) * 1000, y = noise(i, 2) * 1000, target = math.floor(noise(i, 3) * "
                + COUNT
                + ") + 1}",
            Motion.MEASURE,
            """
            return function(e, dt)
              local target = world.get(e.target)
              local dx, dy = target.x - e.x, target.y - e.y
              local distance = math.sqrt(dx * dx + dy * dy) + 1
              e.x = e.x + dx / distance * dt
              e.y = e.y + dy / distance * dt
            end"""));
  }

  private static Comparison row(String name, String data, String measure, String script) {
    String spawn = "world.ent('m', " + data + ")";
    return new Comparison(
            "general",
            name,
            COUNT,
            new OutsideLua("lua5.2", COUNT, spawn, OutsideLua.onEach(script), measure))
        .with(
            "Hatchery",
            () ->
                new ScriptedWorld(1, measure)
                    .populate(COUNT, spawn)
                    .system(
                        SystemDef.builder("logic").query("m").script(script),
                        SystemStatus.Tier.GENERAL));
  }
}
