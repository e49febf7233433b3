package dev.hatchery.engine.advice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.engine.TestWorld;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each script writes 777, and is warned exactly if that does not reach the world. */
class LostWritesTest {
  private final TestWorld world =
      new TestWorld(
          """
          {resources: {log: [], best: {n: 0}},
           entities: [{tags: 'a', data: {deck: [{n: 1}, {n: 2}], hand: [], weapon: {n: 3}, spare: {n: 4}, i: 1}}]}""");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "local c = table.remove(e.deck, 1) table.insert(e.hand, c) \n c.n = 777",
        "local c = table.remove(e.deck) e.hand[#e.hand + 1] = c \n c.n = 777",
        "local c = e.deck[1] table.insert(e.hand, c) table.remove(e.deck, 1) \n c.n = 777",
        "local b = {} e.bag = b \n b[1] = 777",
        "local b = {} e.bag = b \n b[#b + 1] = 777",
        "local b = {} e.bag = b \n table.insert(b, 777)",
        "local b = {} e.bag = b for i = 1, 3 do \n b[i] = 777 end",
        "local b = e.bag or {} e.bag = b \n b[#b + 1] = 777",
        "local b = e.bag if not b then b = {} e.bag = b end \n b.n = 777",
        "local b = {items = {}} e.bag = b \n b.items[1] = 777",
        "local b = {n = 0} world.res.best = b \n b.n += 777",
        "local b = {} table.insert(world.res.log, b) \n b.n = 777",
        "local d = {} world.ent('b', d) \n d.n = 777",
        "local b = {} world.ent('b', {bag = b}) \n b.n = 777",
        "local b = {} world.first('a').bag = b \n b.n = 777",
        "local a, b = e.deck[1], e.deck[2] e.deck[1], e.deck[2] = b, a \n a.n = 777",
        "local a = e.deck[1] e.deck[1], e.deck[2] = e.deck[2], e.deck[1] \n a.n = 777",
        "local d = e.deck local a = d[1] d[1] = d[2] d[2] = a \n a.n = 777",
        "local w = e.weapon e.weapon, e.spare = e.spare, e.weapon \n w.n = 777",
        "local function draw(p) local c = table.remove(p.deck) table.insert(p.hand, c) \n c.n = 777 end draw(e)",
        "for _, c in ipairs(e.deck) do table.insert(e.hand, c) end e.deck = {} local c = {} e.top = c \n c.n = 777"
      })
  void aLostWriteIsNamedWithItsLine(String body) {
    assertThat(run(body))
        .singleElement()
        .asString()
        .startsWith("s:2: this change to '")
        .contains("is lost, because line 1", "; ");
    assertThat(contents()).doesNotContain("777");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "local d = {x = 0} for i = 776, 778 do d.x = i world.ent('b', d) end",
        "local d = {} for i = 1, 3 do world.ent('b', d) d.x = 777 end",
        "local b = {} b[1] = 777 e.bag = b",
        "local b = {} e.bag = b b[1] = 777 e.bag = b",
        "local b = {} e.bag = b b = e.bag b[1] = 777",
        "local b = {} e.bag = b b[1] = 777 e.n = b[1]",
        "local b = {} e.bag = b b[1] = 777 e.other = b",
        "e.bag = {} local b = e.bag b[1] = 777",
        "local b = e.hand or {} b[1] = 777 e.hand = b",
        "local b = e.bag if not b then e.bag = {} b = e.bag end b[1] = 777",
        "local c = table.remove(e.deck) c.n = 777 table.insert(e.hand, c)",
        "local c = e.deck[1] table.insert(e.hand, c) c.n = 777",
        "local c = e.deck[2] table.remove(e.deck, 1) c.n = 777",
        "local c = e.deck[1] table.insert(e.deck, 1, {}) e.deck[1] = {} c.n = 777",
        "local w = e.weapon e.weapon = w w.n = 777",
        "local t, b = {}, {} t.bag = b b[1] = 777 e.all = t",
        "local b = {} local function save() e.bag = b end e.bag = b b[1] = 777 save()",
        "local b = {} local alias = b e.bag = b b[1] = 777 e.bag = alias",
        "local b = {owner = e} e.bag = b b.owner.n = 777",
        "local o = world.ent('b') e.friend = o o.n = 777",
        "local b = {} if e.i == 2 then e.bag = b return end b.n = 777 e.bag = b",
        "local i = 0 local b = {} ::again:: e.bag = b b.n = 777 i += 1 if i < 2 then goto again end",
        "local function make() local b = {} e.first = b b.n = 777 return b end e.second = make()"
      })
  void aWriteThatCountsIsNot(String body) {
    assertThat(run(body)).isEmpty();
    assertThat(contents()).contains("777");
  }

  @Test
  void aModulesLineIsNamedInTheStatusOfItsUser() {
    world.module("cards", "return {give = function(who)\nlocal b = {}\nwho.bag = b\nb[1] = 5 end}");
    world.system(
        "s", "query: 'a'", "local cards = require('cards') return function(e) cards.give(e) end");
    assertThat(world.world.system("s").warnings())
        .singleElement()
        .asString()
        .contains("cards:4: ", "line 3");
  }

  @Test
  void theDeepestSourceIsRead() {
    String nested =
        "for i = 1, 1 do ".repeat(150)
            + "e.bag = b b.n = "
            + "1 + ".repeat(1900)
            + "1"
            + " end".repeat(150);
    assertThat(run("local b = {} " + nested + " e.bag = b")).isEmpty();
  }

  @Test
  void aPlaceOfTooManyPartsIsNotFollowed() {
    String body = "local k = 1 local c = e.deck[%1$s] e.deck[%1$s] = {} c.n = 777";
    assertThat(run(body.formatted("k * k"))).hasSize(1);
    String wide = "(k * k * k * k * k)";
    assertThat(run(body.formatted(wide + (" * " + wide).repeat(3)))).isEmpty();
  }

  private List<String> run(String body) {
    world.system("s", "query: 'a'", "function(e) " + body + " end");
    return world.tick().warnings();
  }

  private String contents() {
    return List.of(world.entities(), world.resource("log"), world.resource("best")).toString();
  }
}
