package dev.hatchery.engine.ports;

import static dev.hatchery.engine.TestWorld.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.engine.TestWorld;
import dev.hatchery.engine.model.Entity;
import dev.hatchery.engine.value.JsonObject;
import org.junit.jupiter.api.Test;

/** What programs written for Lua ECS do. */
class LuaEcsTest {
  private final TestWorld world =
      new TestWorld(
          """
      {components: {vector: {fields: {x: 'float', y: 'float'}}, name: {type: 'any'}, visible: {type: 'tag'},
                    value: {type: 'int'}, output: {type: 'int'}, temp: {type: 'int'}},
       templates: {crate: {data: {name: 'crate'}}}}""");

  @Test
  void componentsAreSelectedInCreationOrder() {
    world.eval(
        "world.ent('', {name = 'a', vector = {x = 1, y = 2}}) world.ent('', {name = 'b'}) world.ent('vector', {name = 'c'})");
    assertThat(
            world.eval(
                "local s = '' for it in world.select 'eid:in name:in vector?in' do s ..= it.eid .. it.name .. (it.vector and it.vector.y or '-') end return s"))
        .isEqualTo("1a22b-3c0");
  }

  @Test
  void aPatternReadsWritesAndCreates() {
    world.eval(
        """
        world.ent('visible output temp', {value = 4}) world.ent('visible output frozen', {value = 7})
        world.clear 'temp'
        for it in world.select 'visible frozen:absent value:in output:out temp:new' do it.output = it.value * 2 it.temp = it.value end""");
    assertThat(world.entities())
        .extracting(Entity::data)
        .containsExactly(
            (JsonObject) json("{value: 4, output: 8, temp: 4}"),
            (JsonObject) json("{value: 7, output: 0}"));
  }

  @Test
  void aTemplateIsInstancedWithExtraComponents() {
    world.eval("world.spawn{template = 'crate', data = {visible = true}}");
    assertThat(world.entity(1).tags().names()).containsExactly("name", "visible");
    assertThat(world.data(1)).isEqualTo(json("{name: 'crate'}"));
  }

  @Test
  void removedEntitiesAreSeenOnceReadOnly() {
    world.eval(
        "world.res.seen = {} for _, n in ipairs{42, 1, 42} do world.ent('', {value = n}) end world.ent('other')");
    world.system(
        "mourn",
        "query: 'REMOVED value:in'",
        "function(it) assert(not pcall(function() it.x = 1 end)) table.insert(world.res.seen, {it.eid, it.value, world.exists(it)}) end");
    world.eval("world.del(4) world.del(3) world.del(1)");
    world.tick(2);
    assertThat(world.resource("seen")).isEqualTo(json("[[1, 42, false], [3, 42, false]]"));
  }

  @Test
  void groupsAndFiltersSetATag() {
    world.eval(
        "for i = 1, 4 do world.group_add(i % 3, world.ent('', {value = i})) end world.group_add('boss', 2) world.group_enable('visible', 0, 1)");
    assertThat(world.ids("visible")).containsExactly(1L, 3L, 4L);
    assertThat(
            world.eval(
                "world.group_remove(1, 4) world.group_enable('visible', 1) world.filter('hidden', 'value !visible') return {world.first('hidden'), world.groups(2)}"))
        .isEqualTo(json("[2, [2, 'boss']]"));
    assertThat(world.ids("hidden")).containsExactly(2L, 3L, 4L);
  }

  @Test
  void aWorldIsSavedAndLoaded() {
    world.eval(
        "world.del(world.ent('')) world.spawn{data = {vector = {x = 0.1}, visible = true}, groups = {7}}");
    assertThat(world.reimported().entities()).hasSize(1).isEqualTo(world.entities());
  }
}
