package dev.hatchery.engine.advice;

import static dev.hatchery.engine.TestWorld.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.engine.SourceWarnings;
import dev.hatchery.engine.TestWorld;
import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.model.Definition;
import dev.hatchery.engine.value.JsonArray;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ignored arguments, handlers that feed themselves, undone variables, and filters. */
class WarningsTest {
  private final TestWorld world =
      new TestWorld(
          "{grids: {g: {size: [2, 2]}}, entities: [{tags: 'enemy', data: {x: 1, y: 1}}]}");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "world.count('enemy', 'e.x > 5')",
        "local count = world.count count('enemy', 'dead')",
        "pcall(world.first, 'enemy', 'dead')",
        "for e in world.select('enemy', 'e.x > 5') do end",
        "world.tag(1, 'a', 'b')",
        "world.grid.g:get(0, 0, 0)"
      })
  void anIgnoredArgumentIsNamed(String call) {
    assertThat(eval("\n" + call))
        .singleElement()
        .asString()
        .matches("eval:2: .* ignores argument \\d; .+");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "world.count('enemy', nil)",
        "local function count(q, ...) return world.count(q, ...) end count('enemy')",
        "local world = {count = print} world.count('a', 'b')",
        "for e in world.select('enemy', {order = 'random'}) do end",
        "world.filter('mark', 'enemy', true)",
        "world.group_enable('mark', 1, 2, 3)"
      })
  void aSoundCallIsNot(String call) {
    assertThat(eval(call)).isEmpty();
  }

  @Test
  void theArgumentsOfEveryWorldFunctionAreKnown() {
    Object names =
        world.eval(
            "local names = {} for name, f in pairs(world) do if type(f) == 'function' then names[#names + 1] = name end end return table.concat(names, ' ')");
    assertThat(names.toString().split(" "))
        .filteredOn(
            name -> eval("if false then world." + name + "(1, 2, 3, 4, 5, 6, 7, 8) end").isEmpty())
        .as("the functions that IgnoredArguments leaves out")
        .containsExactly("group_enable", "invoke");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\nworld.emit('chat', event.data)",
        "\nworld.emit(event.name)",
        "if event.data then \nworld.emit('chat', event.data, {to = 'ann'}) else world.emit('chat') end"
      })
  void aHandlerThatMustFeedItselfIsToldAtOnce(String body) {
    assertThat(handler("chat", body))
        .singleElement()
        .asString()
        .startsWith("chat:2: the handler of 'chat' feeds itself")
        .contains("'after'");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "if event.data.text then \nworld.emit('chat', event.data, {to = 'ann'}) end",
        "if event.data.text then \nworld.emit('chat', {text = event.data.text .. '!'}) end",
        "if event.data.text then \nworld.emit('echo', event.data) end"
      })
  void oneThatMayIsToldWhenItDoes(String body) {
    assertThat(handler("chat", body)).isEmpty();
    handler("echo", "world.emit('chat', event.data)");
    assertThat(chat(110))
        .anyMatch(warning -> warning.startsWith("chat:2: the handler of 'chat' feeds itself"));
    assertThat(world.world.system("chat").warnings()).hasSize(1);
  }

  @Test
  void oneThatMultipliesIsToldSoon() {
    handler("chat", "for i = 1, 5 do world.emit('chat', event.data) end");
    assertThat(chat(3)).singleElement().asString().contains("feeds itself");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "world.emit('said', event.data)",
        "---@repeats\nworld.emit('chat', event.data)",
        "world.emit('chat', event.data, {after = 1})",
        "local later = {after = 1} world.emit('chat', event.data, later)",
        "if not event.sender then return end world.emit('chat', event.data)",
        "local n = event.data.n or 30 if n > 0 then world.emit('chat', {n = n - 1}) end",
        "if event.data.text then for i = 1, 5 do world.emit('chat', {}) end end"
      })
  void aChainThatEndsOrWaitsIsSound(String body) {
    assertThat(handler("chat", body)).isEmpty();
    assertThat(chat(110)).isEmpty();
  }

  @Test
  void aHandlerThatKeepsGettingEventsIsSound() {
    handler("chat", "if event.data.text then world.emit('chat', {}) end");
    for (int i = 0; i < 110; i++) {
      assertThat(chat(1)).isEmpty();
    }
  }

  @Test
  void aScriptGetsOneWarningForAllItsVariables() {
    counting("", "");
    assertThat(world.tick().warnings())
        .singleElement()
        .asString()
        .contains("'calls' (s:3)", "'lib.depth' (module lib:2)", "'buffer'", "---@scratch");
    assertThat(world.world.system("s").warnings()).isEqualTo(world.tick().warnings());
  }

  @Test
  void scratchIsLeftOut() {
    counting("---@scratch lib", "---@scratch buffer -- but not calls");
    assertThat(world.tick().warnings())
        .singleElement()
        .asString()
        .contains("'calls'")
        .doesNotContain("depth", "buffer");

    counting("---@scratch lib.depth calls", "---@scratch buffer");
    assertThat(world.tick().warnings()).isEmpty();

    counting("---@scratch *", "");
    assertThat(world.tick().warnings()).isEmpty();
    assertThat(world.resource("calls")).isEqualTo(1.0);
  }

  @Test
  void aModuleCannotSilenceAWholeSystem() {
    counting("", "---@scratch *");
    assertThat(world.tick().warnings()).singleElement().asString().contains("'calls'");
  }

  @Test
  void aWhereIsToldWhatItCannotHave() {
    assertThat(WhereAdvice.of("e.x > world.res.limit"))
        .singleElement()
        .asString()
        .startsWith("where:1: a 'where' cannot use 'world'");
    assertThat(WhereAdvice.of("e.x and\nrequire('m').ok(e)"))
        .singleElement()
        .asString()
        .startsWith("where:2: a 'where' cannot use 'require'");
    assertThat(WhereAdvice.of("hp < 5 or hp > 9"))
        .singleElement()
        .asString()
        .contains("write 'e.hp'");
    assertThat(WhereAdvice.of("e.owner == player"))
        .singleElement()
        .asString()
        .contains("only a view");
    assertThat(
            WhereAdvice.of(
                "math.abs(e.world) > 1 and type(e.x) == 'hp' and (function(n) return n end)(1)"))
        .isEmpty();
  }

  @Test
  void aViewHasAPlayer() {
    assertThat(
            world
                .define(
                    Definition.Kind.VIEW,
                    "v",
                    "{where: 'e.owner == player', near: {where: 'owner', radius: 1}}")
                .warnings())
        .singleElement()
        .asString()
        .startsWith("view 'v', where:1: 'owner' is nil");
  }

  @Test
  void onlyAViewsOtherFiltersHaveItsViewer() {
    String others =
        "where: 'viewer.a', near: {where: 'viewer.b', radius: 1}, private: {where: 'e == viewer'}";
    assertThat(world.define(Definition.Kind.VIEW, "v", "{viewer: {}, " + others + "}").warnings())
        .isEmpty();
    for (String view : List.of("{" + others + "}", "{viewer: {where: 'viewer'}}")) {
      assertThat(world.define(Definition.Kind.VIEW, "v", view).warnings())
          .singleElement()
          .asString()
          .contains("'viewer' has no value here");
    }
  }

  @Test
  void aModuleIsReadHoweverItsNameIsComposed() {
    world.module("caf\u00e9", "---@scratch n\nlocal n = 0 return function() n += 1 end");
    world.system("s", "", "return require('cafe\u0301')");
    assertThat(world.tick().warnings()).isEmpty();
  }

  @Test
  void aMalformedViewOfAnExportIsAWarning() {
    TestWorld imported = new TestWorld("{tick: 1, views: {v: {where: 'e.'}}}");
    assertThat(SourceWarnings.of(imported.world.definitions()))
        .containsExactly("view 'v', where:1: <name> expected near <eof>");
  }

  @Test
  void aViewListsAGridThatIsNotThere() {
    world.define(Definition.Kind.GRID, "walls", "{size: [2, 2]}");
    assertThat(world.define(Definition.Kind.VIEW, "v", "{grids: ['walls', 'wals']}").warnings())
        .containsExactly("view 'v', grids: there is no grid 'wals'; did you mean 'walls'?");
  }

  @Test
  void aFailedExpectationSaysSo() {
    assertThat(refusal(() -> world.batch("[{op: 'expect', id: 1, where: 'x == 1'}]")).detail())
        .contains("does not hold", "write 'e.x'");
  }

  @Test
  void aQueryInFullWidthLettersGetsAHint() {
    assertThat(eval("world.count('ｅｎｅｍｙ')"))
        .singleElement()
        .asString()
        .endsWith("did you mean 'enemy'?");
  }

  private List<String> eval(String script) {
    return world.world.apply(new Command.Eval(script, JsonArray.EMPTY)).warnings();
  }

  private List<String> handler(String event, String body) {
    return world
        .system(event, "on: ['" + event + "']", "function(event) " + body + " end")
        .warnings();
  }

  /** Sends one message, and gives the warnings of the next ticks. */
  private List<String> chat(int ticks) {
    world.world.apply(new Command.PostEvent("chat", TestWorld.json("{text: 'hi'}"), "ann"));
    return Stream.generate(world::tick)
        .limit(ticks)
        .flatMap(tick -> tick.warnings().stream())
        .distinct()
        .toList();
  }

  private void counting(String systemMark, String moduleMark) {
    world.module(
        "lib",
        "local M, buffer = {depth = 0}, {} "
            + moduleMark
            + "\nfunction M.use() M.depth += 1 buffer[1] = 1 end return M");
    world.system(
        "s",
        "",
        "local lib, calls = require('lib'), 0 "
            + systemMark
            + "\nreturn function() lib.use()\ncalls += 1 world.res.calls = calls end");
  }
}
