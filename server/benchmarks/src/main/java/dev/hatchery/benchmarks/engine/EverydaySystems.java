package dev.hatchery.benchmarks.engine;

import dev.hatchery.engine.model.SystemDef;
import java.util.List;

/**
 * The kinds of system that games are mostly made of, in Lua that LuaJIT runs too. Each changes its
 * checksum within three ticks, and does the same amount of work however long it runs.
 */
final class EverydaySystems {
  private static final String ANOTHER = "math.floor(noise(i, %d) * N) + 1";

  private EverydaySystems() {}

  static List<Workload> all() {
    return List.of(
        stateMachine(),
        tiles(),
        following(),
        total(),
        has(),
        retagging(),
        inventory(),
        vectors(),
        constants(),
        dispatch(),
        writingOthers(),
        idLists(),
        nesting(),
        handler(),
        selectLoop(),
        nearLoop());
  }

  static Workload stateMachine() {
    return Workload.onEach(
        "state machine on strings",
        "mode = ({'patrol', 'chase', 'sleep'})[i % 3 + 1], wait = i % 24, x = 0",
        "e.x + e.wait + #e.mode",
        """
        return function(e, dt)
          e.wait = e.wait - 1
          if e.mode == 'patrol' then
            e.x = e.x + dt
            if e.wait <= 0 then e.mode, e.wait = 'chase', 16 end
          elseif e.mode == 'chase' then
            e.x = e.x + 4 * dt
            if e.wait <= 0 then e.mode, e.wait = 'sleep', 40 end
          elseif e.wait <= 0 then
            e.mode, e.wait = 'patrol', 24
          end
        end""");
  }

  private static Workload tiles() {
    return Workload.onEach(
        "tile look-up",
        "x = 1 + noise(i, 1) * 46, y = 1 + noise(i, 2) * 46, vx = noise(i, 3) * 8 - 4, vy = noise(i, 4) * 8 - 4",
        Motion.MEASURE,
        """
        local WALL, MUD, GRASS = 0, 0.5, 1
        local ground = {}
        for row = 1, 48 do
          ground[row] = {}
          for column = 1, 48 do
            local edge = row == 1 or row == 48 or column == 1 or column == 48
            ground[row][column] = edge and WALL or (row * column) % 7 == 0 and MUD or GRASS
          end
        end
        local function tile(x, y) return ground[math.floor(y) + 1][math.floor(x) + 1] end
        return function(e, dt)
          local pace = tile(e.x, e.y) * dt
          local x, y = e.x + e.vx * pace, e.y + e.vy * pace
          if tile(x, y) == WALL then e.vx, e.vy = -e.vx, -e.vy else e.x, e.y = x, y end
        end""");
  }

  private static Workload following() {
    return Workload.onEach(
        "following a target",
        "x = noise(i, 1) * 1000, y = noise(i, 2) * 1000, leader = " + ANOTHER.formatted(3),
        "e.x * e.y",
        """
        return function(e, dt)
          local leader = world.get(e.leader)
          local dx, dy = leader.x - e.x, leader.y - e.y
          local stride = 2 * dt / (math.sqrt(dx * dx + dy * dy) + 0.5)
          e.x = e.x + dx * stride
          e.y = e.y + dy * stride
        end""");
  }

  private static Workload total() {
    return Workload.onEach(
        "total in a resource",
        "ore = 0, rate = 1 + i % 6",
        "e.ore + world.res.mined / 1000",
        """
        return function(e, dt)
          local dug = e.rate * dt
          e.ore = e.ore + dug
          world.res.mined = (world.res.mined or 0) + dug
        end""");
  }

  private static Workload has() {
    return Workload.onEach(
            "world.has",
            "mana = 0, regain = 1 + i % 4",
            "e.mana",
            """
            return function(e, dt)
              local regain = e.regain
              if world.has(e, 'blessed') then regain = regain * 3 end
              e.mana = e.mana + regain * dt
            end""")
        .tagging("blessed", "i % 5 < 2");
  }

  private static Workload retagging() {
    return Workload.onEach(
            "retagging",
            "fuse = i % 24",
            "e.fuse + (world.has(e, 'armed') and 100 or 0)",
            """
            return function(e)
              e.fuse = e.fuse + 1
              if e.fuse == 12 then
                world.tag(e, 'armed')
              elseif e.fuse == 24 then
                e.fuse = 0
                world.unt(e, 'armed')
              end
            end""")
        .tagging("armed", "i % 24 >= 12");
  }

  static Workload inventory() {
    return Workload.onEach(
        "inventory",
        "worth = 0, slot = 1 + i % 4, items = {{price = 5, count = i % 6}, {price = 2, count = 3}, {price = 9, count = 1}, {price = 1, count = 4}}",
        "e.worth + e.items[2].count",
        """
        return function(e)
          local items, worth = e.items, 0
          for _, item in ipairs(items) do worth = worth + item.price * item.count end
          e.worth = worth
          e.slot = e.slot % #items + 1
          local used = items[e.slot]
          used.count = used.count > 0 and used.count - 1 or 5
        end""");
  }

  static Workload vectors() {
    return Workload.onEach(
        "vector class",
        "x = noise(i, 1) * 100, y = noise(i, 2) * 100, gx = 200 + i % 50, gy = 300",
        Motion.MEASURE,
        """
        local Vector = {}
        Vector.__index = Vector
        function Vector.new(x, y) return setmetatable({x = x, y = y}, Vector) end
        function Vector.__add(a, b) return Vector.new(a.x + b.x, a.y + b.y) end
        function Vector.__sub(a, b) return Vector.new(a.x - b.x, a.y - b.y) end
        function Vector:scaled(k) return Vector.new(self.x * k, self.y * k) end
        function Vector:norm() return math.sqrt(self.x * self.x + self.y * self.y) end
        return function(e, dt)
          local here = Vector.new(e.x, e.y)
          local way = Vector.new(e.gx, e.gy) - here
          local there = here + way:scaled(dt / (way:norm() + 1))
          e.x, e.y = there.x, there.y
        end""");
  }

  private static Workload constants() {
    return Workload.onEach(
        "constants keyed by a field",
        "kind = ({'scout', 'knight', 'archer', 'ogre'})[math.floor(noise(i, 1) * 4) + 1], x = 0, stamina = i % 30",
        "e.x + e.stamina",
        """
        local KINDS = {
          scout = {speed = 6, drain = 1, stamina = 30},
          knight = {speed = 2, drain = 3, stamina = 90},
          archer = {speed = 4, drain = 2, stamina = 40},
          ogre = {speed = 1, drain = 5, stamina = 200},
        }
        return function(e, dt)
          local kind = KINDS[e.kind]
          e.x = e.x + kind.speed * dt
          e.stamina = e.stamina > 0 and e.stamina - kind.drain or kind.stamina
        end""");
  }

  private static Workload dispatch() {
    return Workload.onEach(
        "table of functions",
        "job = ({'gather', 'carry', 'build'})[i % 3 + 1], load = i % 10, x = i % 7, built = 0",
        "e.load + e.x + e.built + #e.job",
        """
        local jobs = {}
        function jobs.gather(e)
          e.load = e.load + 1
          if e.load >= 10 then e.job = 'carry' end
        end
        function jobs.carry(e, dt)
          e.x = e.x + 30 * dt
          if e.x >= 7 then e.job = 'build' end
        end
        function jobs.build(e)
          e.load, e.built = e.load - 1, e.built + 1
          if e.load <= 0 then e.job, e.x = 'gather', 0 end
        end
        return function(e, dt) jobs[e.job](e, dt) end""");
  }

  private static Workload writingOthers() {
    return Workload.onEach(
        "writing to another entity",
        "hp = 20 + i % 80, damage = 1 + i % 9, kills = 0, foe = " + ANOTHER.formatted(1),
        "e.hp + e.kills * e.damage",
        """
        return function(e)
          local foe = world.get(e.foe)
          foe.hp = foe.hp - e.damage
          if foe.hp <= 0 then
            foe.hp = 100
            e.kills = e.kills + 1
          end
        end""");
  }

  private static Workload idLists() {
    return Workload.onEach(
        "lists of ids",
        "mood = noise(i, 5), temper = i %% 3, friends = {%s, %s, %s, %s}"
            .formatted(
                ANOTHER.formatted(1),
                ANOTHER.formatted(2),
                ANOTHER.formatted(3),
                ANOTHER.formatted(4)),
        "e.mood",
        """
        return function(e)
          local friends, sum = e.friends, 0
          for _, id in ipairs(friends) do sum = sum + world.get(id).mood end
          e.mood = (e.temper + sum / #friends) / 2
        end""");
  }

  private static Workload nesting() {
    return Workload.onEach(
        "values nested three deep",
        "shots = 0, gear = {weapon = {heat = {now = i % 40, limit = 40}, power = 3}, cooler = {rate = 1 + i % 2}}",
        "e.shots + e.gear.weapon.heat.now",
        """
        return function(e)
          local heat = e.gear.weapon.heat
          if heat.now < heat.limit then
            heat.now = heat.now + e.gear.weapon.power
            e.shots = e.shots + 1
          else
            heat.now = heat.now - 5 * e.gear.cooler.rate
          end
        end""");
  }

  /** One entity in four raises an event in each tick, which is handled in the next. */
  static Workload handler() {
    String raise =
        """
        return function(e)
          e.reload = (e.reload + 1) % 4
          if e.reload == 0 then world.emit('hit', {target = e.foe, damage = 7}) end
        end""";
    String handle =
        """
        return function(event)
          local target = world.get(event.data.target)
          target.hp = target.hp - event.data.damage
          if target.hp <= 0 then target.hp = 100 end
        end""";
    return Workload.of(
        "event handler",
        "hp = 1 + i % 100, reload = i % 4, foe = " + ANOTHER.formatted(1),
        "e.hp",
        List.of(
            SystemDef.builder("raise").query("m").script(raise),
            SystemDef.builder("handle").on(List.of("hit")).script(handle)),
        """
        local queue, queued = {}, 0
        function world.emit(name, data)
          queued = queued + 1
          queue[queued] = {name = name, data = data}
        end
        local raise, handle = (function() %s end)(), (function() %s end)()
        return function()
          for i = 1, queued do
            if queue[i].name == 'hit' then handle(queue[i]) end
          end
          queued = 0
          for i = 1, #all do raise(all[i]) end
        end"""
            .formatted(raise, handle));
  }

  private static Workload selectLoop() {
    String script =
        """
        return function()
          local richest, taxes = 0, 0
          %s
            local tax = e.gold * 0.02
            e.gold = e.gold + e.wage - tax
            taxes = taxes + tax
            if e.gold > richest then richest = e.gold end
          end
          world.res.richest, world.res.taxes = richest, taxes
        end""";
    return Workload.of(
        "loop over world.select",
        "gold = noise(i, 1) * 500, wage = 1 + i % 8",
        "e.gold + world.res.richest + world.res.taxes / 1000",
        List.of(
            SystemDef.builder("logic").script(script.formatted("for e in world.select('m') do"))),
        script.formatted("for i = 1, #all do local e = all[i]"));
  }

  /**
   * About ten neighbours each, and all move. LuaJIT gets a grid of known extent, and a result that
   * is neither sorted nor newly allocated.
   */
  private static Workload nearLoop() {
    String script =
        """
        return function(e, dt)
          local others, threat = world.near(e, 10, 'm'), 0
          for k = 1, %s do
            local other = others[k]
            if other.team ~= e.team then threat = threat + other.power end
          end
          e.threat = threat
          e.x = (e.x + e.vx * dt) %% 780
        end""";
    return Workload.of(
        "loop over world.near",
        "x = noise(i, 1) * 780, y = noise(i, 2) * 780, vx = noise(i, 3) * 60 - 30, team = i % 2, power = i % 7, threat = 0",
        "e.threat + e.x",
        List.of(SystemDef.builder("logic").query("m").script(script.formatted("#others"))),
        """
        local CELLS, floor = 81, math.floor
        local starts, xs, ys, members, found, count = {}, {}, {}, {}, {}, 0
        for i = 1, #all do xs[i], ys[i], members[i] = 0, 0, false end
        local function cell(e) return (floor(e.y / 10) + 1) * CELLS + floor(e.x / 10) + 2 end
        function world.near(e, radius)
          local x, y, home, n = e.x, e.y, cell(e), 0
          for line = home - CELLS, home + CELLS, CELLS do
            for place = starts[line - 1], starts[line + 2] - 1 do
              local dx, dy = xs[place] - x, ys[place] - y
              if dx * dx + dy * dy <= radius * radius and members[place] ~= e then
                n = n + 1
                found[n] = members[place]
              end
            end
          end
          count = n
          return found
        end
        local system = (function() %s end)()
        return function()
          for c = 1, CELLS * CELLS + 2 do starts[c] = 0 end
          for i = 1, #all do local c = cell(all[i]) starts[c] = starts[c] + 1 end
          starts[1] = starts[1] + 1
          for c = 2, #starts do starts[c] = starts[c] + starts[c - 1] end
          for i = 1, #all do
            local e = all[i]
            local c = cell(e)
            local place = starts[c] - 1
            starts[c], xs[place], ys[place], members[place] = place, e.x, e.y, e
          end
          for i = 1, #all do system(all[i], dt) end
        end"""
            .formatted(script.formatted("count")));
  }
}
