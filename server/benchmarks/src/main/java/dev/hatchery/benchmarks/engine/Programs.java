package dev.hatchery.benchmarks.engine;

import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.model.ComponentDef;
import dev.hatchery.engine.model.FieldType;
import dev.hatchery.engine.model.SystemDef;
import java.io.IOException;
import java.util.List;
import org.openjdk.jmh.runner.RunnerException;

/**
 * Times small programs that lean on collections and classes, beside LuaJIT on the same source. No
 * outcome depends on the order of {@code pairs} or of a sort's ties, which differ between the two.
 * An argument keeps only the programs whose names match it.
 */
public final class Programs {
  static final String TABLE = "programs";
  private static final int COUNT = 5000;

  private Programs() {}

  public static void main(String[] arguments)
      throws IOException, InterruptedException, RunnerException {
    Everyday.print(TABLE, comparisons(), arguments);
  }

  static List<Comparison> comparisons() {
    Workload epidemic = epidemic();
    Command friends = new Command.Define(ComponentDef.of("friends", FieldType.ENTITIES));
    return List.of(
        row(heroes()).with("Hatchery", () -> heroes().hatchery(COUNT)),
        row(epidemic).with("Hatchery", () -> epidemic.hatchery(COUNT).apply(friends)),
        row(classes()).with("Hatchery", () -> classes().hatchery(COUNT)),
        row(search()).with("Hatchery", () -> search().hatchery(COUNT)),
        row(market()).with("Hatchery", () -> market().hatchery(COUNT)),
        row(shop()).with("Hatchery", () -> shop().hatchery(COUNT)));
  }

  private static Comparison row(Workload work) {
    return new Comparison(TABLE, work.name(), COUNT, work.outside("luajit", COUNT));
  }

  private static Workload heroes() {
    return Workload.onEach(
        "cooldowns, buffs and a bag",
        "cooldowns = {slash = i % 5, heal = i % 30, haste = i % 17}, buffs = {},"
            + " bag = {potion = 3, arrow = 20, gold = i % 50}, hp = 50, load = 0",
        "e.hp + e.load + #e.buffs + e.cooldowns.heal",
        """
        local SPELLS = {slash = {wait = 5}, heal = {wait = 30, buff = 6}, haste = {wait = 17, buff = 4}}
        local WEIGHT = {potion = 4, arrow = 1}
        return function(e)
          for name, left in pairs(e.cooldowns) do
            local spell = SPELLS[name]
            e.cooldowns[name] = left > 0 and left - 1 or spell.wait
            if left == 0 and spell.buff then table.insert(e.buffs, {name = name, left = spell.buff}) end
          end
          for i = #e.buffs, 1, -1 do
            local buff = e.buffs[i]
            buff.left = buff.left - 1
            if buff.name == 'heal' then e.hp = e.hp % 100 + 1 end
            if buff.left == 0 then table.remove(e.buffs, i) end
          end
          local load = 0
          for item, count in pairs(e.bag) do load = load + (WEIGHT[item] or 0) * count end
          e.load = load
        end""");
  }

  private static Workload classes() {
    return Workload.onEach(
        "classes and named stats",
        "class = ({'warrior', 'mage', 'paladin'})[i % 3 + 1], str = i % 10, dex = i % 7, wit = i % 5, power = 0",
        "e.power + e.str + 2 * e.dex + 3 * e.wit",
        """
        local function class(base)
          local c = setmetatable({}, {__index = base})
          c.__index = c
          function c.new(e) return setmetatable({e = e}, c) end
          return c
        end
        local Unit = class()
        function Unit:bonus() return self.e.dex end
        function Unit:power() return self.e.str + self:bonus() end
        local Warrior, Mage = class(Unit), class(Unit)
        function Warrior:bonus() return Unit.bonus(self) * 2 end
        function Mage:bonus() return math.max(self.e.wit, 3) end
        local CLASSES = {warrior = Warrior, mage = Mage, paladin = class(Warrior)}
        local STATS, TRAINS = {'str', 'dex', 'wit'}, {warrior = 'str', mage = 'wit', paladin = 'dex'}
        return function(e)
          local trained = TRAINS[e.class]
          e[trained] = e[trained] + 3
          for _, stat in ipairs(STATS) do e[stat] = (e[stat] + 1) % 20 end
          e.power = CLASSES[e.class].new(e):power()
        end""");
  }

  private static Workload search() {
    return Workload.onEach(
        "breadth-first search",
        "x = i % 50, y = math.floor(i / 50), reach = 0",
        "e.reach + e.x",
        """
        local SIDES = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}}
        return function(e)
          local queue, seen, head = {{x = e.x, y = e.y, far = 0}}, {[e.x .. ',' .. e.y] = true}, 1
          while queue[head] and queue[head].far < 2 do
            local at = queue[head]
            head = head + 1
            for _, side in ipairs(SIDES) do
              local x, y = at.x + side[1], at.y + side[2]
              local key = x .. ',' .. y
              if (x * 7 + y * y) % 5 > 0 and not seen[key] then
                seen[key] = true
                table.insert(queue, {x = x, y = y, far = at.far + 1})
              end
            end
          end
          e.reach, e.x = #queue, (e.x + #queue) % 50
        end""");
  }

  private static Workload epidemic() {
    String meet =
        """
        local N = %d
        return function(e)
          local friends = {}
          for k, gap in ipairs({1, 2, 37, 411, N - 1, N - 2, N - 37, N - 411}) do
            friends[k] = world.get((e.serial + gap - 1) %% N + 1)
          end
          e.friends = friends
        end"""
            .formatted(COUNT);
    String spread =
        """
        return function(e)
          e.luck = e.luck * 16807 % 2147483647
          if e.state == 'susceptible' then
            local sick = 0
            for _, friend in ipairs(e.friends) do
              if friend.state == 'infected' then sick = sick + 1 end
            end
            if e.luck % 100 < 5 * sick then e.state = 'infected' end
          elseif e.luck % 100 < 10 then
            e.state = e.state == 'infected' and 'recovered' or 'susceptible'
          end
        end""";
    return Workload.of(
        "epidemic on a network",
        "serial = i, state = i % 20 == 0 and 'infected' or 'susceptible',"
            + " luck = 1 + math.floor(noise(i, 1) * 1e9), friends = {}",
        "#e.state * e.serial",
        List.of(
            SystemDef.builder("meet").stage("startup").query("m").script(meet),
            SystemDef.builder("spread").query("m").script(spread)),
        "(function() " + OutsideLua.onEach(meet) + " end)()() " + OutsideLua.onEach(spread));
  }

  private static Workload market() {
    String trade =
        """
        local function before(a, b)
          if a.price ~= b.price then return a.price < b.price end
          return a.serial < b.serial
        end
        return function()
          local bids, asks = {}, {}
          for %s do
            e.luck = e.luck * 16807 %% 2147483647
            local order = {trader = e, serial = e.serial, price = 900 + e.luck %% 199, count = 1 + e.luck %% 7}
            table.insert(e.luck %% 2 == 0 and bids or asks, order)
          end
          table.sort(bids, before)
          table.sort(asks, function(a, b) return before(b, a) end)
          while #bids > 0 and #asks > 0 and bids[#bids].price >= asks[#asks].price do
            local bid, ask = bids[#bids], asks[#asks]
            local count = math.min(bid.count, ask.count)
            bid.trader.cash = bid.trader.cash - count * ask.price
            ask.trader.cash = ask.trader.cash + count * ask.price
            bid.count, ask.count = bid.count - count, ask.count - count
            if bid.count == 0 then table.remove(bids) end
            if ask.count == 0 then table.remove(asks) end
          end
        end""";
    return Workload.of(
        "order book",
        "serial = i, cash = 0, luck = 1 + math.floor(noise(i, 1) * 1e9)",
        "math.abs(e.cash)",
        List.of(SystemDef.builder("trade").script(trade.formatted("e in world.select('m')"))),
        trade.formatted("_, e in ipairs(all)"));
  }

  /** LuaJIT finds the buyer in a table by name, and returns where Hatchery rejects. */
  private static Workload shop() {
    String order =
        """
        return function(e)
          e.gold = e.gold + 8
          world.emit('buy', {who = e.name, item = (e.gold + #e.name) % 3 == 0 and 'sword' or 'potion'})
        end""";
    String buy =
        """
        local PRICE = {sword = 15, potion = 9}
        return function(event)
          local buyer, item = %s, event.data.item
          if buyer.gold < PRICE[item] then %s end
          buyer.gold = buyer.gold - PRICE[item]
          buyer.bag[item] = buyer.bag[item] + 1
        end""";
    return Workload.of(
        "shop that rejects",
        "name = 'player' .. i, gold = i % 20, bag = {sword = 0, potion = 0}",
        "e.gold + 100 * e.bag.sword + 7 * e.bag.potion",
        List.of(
            SystemDef.builder("order").query("m").script(order),
            SystemDef.builder("buy")
                .on(List.of("buy"))
                .script(
                    buy.formatted(
                        "world.find('name', event.data.who, 'm')[1]", "world.reject('too dear')"))),
        """
        local named, pending = {}, {}
        for _, e in ipairs(all) do named[e.name] = e end
        function world.emit(name, data) pending[#pending + 1] = {name = name, data = data} end
        local order, buy = (function() %s end)(), (function() %s end)()
        return function()
          local events = pending
          pending = {}
          for i = 1, #all do order(all[i]) end
          for i = 1, #events do buy(events[i]) end
        end"""
            .formatted(order, buy.formatted("named[event.data.who]", "return")));
  }
}
