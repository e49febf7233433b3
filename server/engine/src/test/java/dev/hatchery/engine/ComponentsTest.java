package dev.hatchery.engine;

import static dev.hatchery.engine.TestWorld.json;
import static dev.hatchery.engine.TestWorld.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.Problem;
import dev.hatchery.engine.model.Definition;
import dev.hatchery.engine.model.Entity;
import dev.hatchery.engine.model.Groups;
import dev.hatchery.engine.model.Tags;
import dev.hatchery.engine.value.JsonObject;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ComponentsTest {
  private final TestWorld world = new TestWorld();

  private void component(String name, String members) {
    world.define(Definition.Kind.COMPONENT, name, members);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
      bool   ; false ; true              ; true                ; 1
      byte   ; 0     ; 255               ; 255                 ; 256
      word   ; 0     ; 65535             ; 65535               ; -1
      dword  ; 0     ; 4294967295        ; 4294967295          ; 4294967296
      int    ; 0     ; -2147483648       ; -2147483648         ; 1.5
      int64  ; 0     ; -9007199254740992 ; -9007199254740992   ; 1e16
      float  ; 0     ; 0.1               ; 0.10000000149011612 ; 1e39
      double ; 0     ; 0.1               ; 0.1                 ; '0.1'
      string ; ''    ; 'a'               ; 'a'                 ; 1
      array  ; []    ; [1]               ; [1]                 ; {a: 1}
      """)
  void eachTypeHasADefaultARangeAndAWidth(
      String type, String initial, String given, String stored, String wrong) {
    component("c", "{type: '" + type + "'}");
    world.spawn("c", "{}");
    world.spawn("", "{c: " + given + "}");
    assertThat(world.column("c")).containsExactly(json(initial), json(stored));
    assertThat(world.ids("c")).containsExactly(1L, 2L);
    assertThat(refusal(() -> world.patch(1, "{c: " + wrong + "}")))
        .extracting(Problem::code, Problem::field)
        .containsExactly(ErrorCode.TYPE_MISMATCH, "c");
  }

  @Test
  void tagAndFieldComeAndGoTogether() {
    component("pos", "{fields: {x: 'float', y: 'int'}, default: {y: 7}}");
    world.spawn("", "{}");
    assertThat(
            world.eval(
                """
        local e, seen = world.get(1), {}
        world.tag(e, 'pos') seen[1] = e.pos.y
        local old = e.pos
        old.x = 0.1 old.y = 3 old.y = nil seen[2] = old
        world.unt(e, 'pos') seen[3] = e.pos == nil
        e.pos = {x = 1} seen[4] = world.has(e, 'pos')
        e.pos = nil seen[5] = world.count('pos')
        return seen"""))
        .isEqualTo(json("[7, {x: 0.10000000149011612, y: 7}, true, true, 0]"));
    assertThat(refusal(() -> world.eval("world.ent('pos').pos.z = 1")).detail())
        .contains("no member 'z'");
    assertThat(refusal(() -> world.eval("world.ent('pos').pos.y = 0.5")).detail())
        .contains("pos.y", "whole number");
  }

  @Test
  void aTagComponentIsABooleanThatStoresNothing() {
    component("seen", "{type: 'tag'}");
    world.spawn("", "{seen: true}");
    world.spawn("", "{seen: false}");
    world.system("flip", "query: ''", "function(e) e.seen = not e.seen end");
    world.tick();
    assertThat(world.ids("seen")).containsExactly(2L);
    assertThat(world.ids("", "e.seen == false")).containsExactly(1L);
    assertThat(world.data(2)).isEqualTo(JsonObject.EMPTY);
  }

  @Test
  void declaringConvertsEveryEntityOrNone() {
    world.spawn("hp", "{}");
    world.spawn("", "{hp: 300}");
    assertThat(refusal(() -> component("hp", "{type: 'byte'}")))
        .extracting(Problem::code, Problem::entity)
        .containsExactly(ErrorCode.CONFLICT, 2L);
    assertThat(world.data(1)).isEqualTo(JsonObject.EMPTY);
    component("hp", "{type: 'word', default: 10}");
    assertThat(world.column("hp")).containsExactly(10.0, 300.0);
    assertThat(world.ids("hp")).containsExactly(1L, 2L);
  }

  @Test
  void aChangeThatWouldDropAMemberIsRefused() {
    component("pos", "{fields: {x: 'int', y: 'int'}}");
    world.spawn("pos", "{}");
    assertThat(refusal(() -> component("pos", "{fields: {x: 'int'}}")).code())
        .isEqualTo(ErrorCode.CONFLICT);
  }

  @Test
  void kernelsFollowAChangeOfType() {
    component("n", "{type: 'byte'}");
    world.batch("[{op: 'spawn', data: {n: 255}, count: 100}]");
    world.system("s", "query: 'n'", "function(e) e.n += 0.5 end");
    assertThat(refusal(world::tick).field()).isEqualTo("n");
    world.world.apply(new Command.Undefine(Definition.Kind.COMPONENT, "n"));
    world.tick();
    assertThat(world.column("n")).containsOnly(255.5);
  }

  @Test
  void initBuildsAValueOnceWhenItIsGiven() {
    component(
        "pos",
        "{fields: {x: 'int', y: 'int'}, init: 'function(v) return {x = v[1], y = v[2] * 2} end'}");
    world.spawn("", "{pos: [1, 2]}");
    world.eval("world.spawn{prototype = 1} world.ent('').pos = {3, 4} world.get(1).pos = {x = 9}");
    List<Object> expected =
        List.of(json("{x: 9, y: 0}"), json("{x: 1, y: 4}"), json("{x: 3, y: 8}"));
    assertThat(world.column("pos")).isEqualTo(expected);
    assertThat(world.reimported().column("pos")).isEqualTo(expected);
    assertThat(refusal(() -> world.spawn("", "{pos: [1]}")))
        .extracting(Problem::code, Problem::line)
        .containsExactly(ErrorCode.SCRIPT_ERROR, 1);
  }

  @Test
  void spawningFromATemplateCanLeaveAComponentOut() {
    component("hp", "{type: 'int'}");
    world.define(Definition.Kind.TEMPLATE, "orc", "{tags: 'enemy,hp', data: {hp: 9, bag: []}}");
    world.batch("[{op: 'spawn', template: 'orc', data: {hp: null}}]");
    assertThat(world.entity(1))
        .isEqualTo(new Entity(1, Tags.parse("enemy"), (JsonObject) json("{bag: []}"), Groups.NONE));
    assertThat(
            refusal(() -> world.define(Definition.Kind.TEMPLATE, "bad", "{data: {hp: 'x'}}"))
                .code())
        .isEqualTo(ErrorCode.TYPE_MISMATCH);
  }
}
