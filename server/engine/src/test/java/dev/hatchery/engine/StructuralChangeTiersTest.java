package dev.hatchery.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.engine.command.Outcome;
import dev.hatchery.engine.model.Limit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The short cuts that spawn, delete and retag, against the general tier's long way. */
class StructuralChangeTiersTest {
  private static final String TEMPLATES =
      """
      templates: {orc: {tags: 'orc hp', data: {speed: 0.1, name: 'Ürk', on: true}},
                  boss: {tags: 'orc', data: {pos: {x: 1}, body: {mass: 2}, bag: [1, {a: 2}], gear: {arm: {l: 1, r: 2}}}}}""";

  private static final String PLAIN = "{" + TEMPLATES + "}";

  private static final String TYPED =
      "{"
          + TEMPLATES
          + """
          , components: {hp: {type: 'byte', default: 7}, speed: {type: 'float'}, name: {type: 'string'},
             on: {type: 'bool'}, owner: {type: 'entity'}, crew: {type: 'entities'}, flag: {type: 'tag'},
             loot: {type: 'any'}, body: {fields: {mass: 'float'}}, bag: {type: 'array'},
             vel: {fields: {x: 'float', y: 'byte'}, default: {y: 3}}, look: {fields: {on: 'bool', name: 'string'}},
             level: {type: 'int', init: 'function(n) return n + 1 end'}}}""";

  /** One a line: the body of a function of {@code e}. */
  private static final String CASES =
      """
      world.del(e) local n = world.ent('m', {x = e.x + 1, hp = 3, speed = 0.1, name = 'a', on = e.x > 1}) n.x += n.speed
      world.spawn{tags = 'm, hp speed name on flag', data = {x = -0}} world.del(e)
      local n = world.spawn{prototype = e} n.x += 1 e.y = n.id + n.hp
      world.spawn{prototype = e, tags = 'young', data = {x = 9, name = 'b', fresh = true, owner = e}} world.unt(e, 'm')
      world.spawn{prototype = e, data = {name = 4, x = 'text'}}
      world.spawn{prototype = world.spawn{tags = 'c', data = {owner = e.id}}} if world.tick == 3 then world.del(e) end
      world.spawn{template = 'orc'} world.spawn{template = 'orc', tags = 'big', data = {speed = e.x / 3, hp = 1}}
      world.spawn{template = 'boss'}
      world.spawn{template = 'none'}
      world.spawn{template = 'orc', prototype = e}
      world.spawn{prototype = e.id} world.spawn{prototype = world.get(e.id + 1), tags = 'c'}
      world.del(e) world.spawn{prototype = e}
      e.pos = e.x > 1 and {x = 1} or nil world.spawn{prototype = e, data = {hp = 1}}
      world.group_add('g', e) world.spawn{prototype = e, tags = 'c'}
      world.spawn{} world.ent() world.ent(nil, {}) world.ent('c') world.ent('c', nil, {})
      world.ent(e.x > 1 and 'a' or 'b', {x = 1}) world.ent({'a', 'b'}, {x = 1}) world.ent(world.msk(e), {x = 1}) world.unt(e, 'm')
      world.ent('a_tag_with_a_name_long_enough_to_cost_steps_at_each_use', {a_field_with_a_name_that_costs_steps = 1})
      world.ent('a_tag_with_a_name_long_enough_to_cost_steps_at_each_use', {x = 1})
      world.ent(world, {x = 1})
      world.ent('no good!', {x = 1})
      world.ent('c', {id = 1})
      world.ent('c', {1, 2})
      world.spawn{tags = 'c', date = {x = 1}}
      world.spawn{tags = false, data = {x = 1}}
      world.spawn{data = {x = 1 / (e.x - 2)}}
      world.spawn{data = {x = e.x > 2 and json.null or e.x > 1 and 'é' or ('x'):rep(64)}}
      world.spawn{data = {x = e.none, y = e.x > 2 and print or 1}}
      world.spawn{data = {hp = e.x * 100}}
      world.spawn{data = {hp = e.x / 2}}
      world.spawn{data = {on = e.x > 2 and 1, speed = e.x > 1 or 1}}
      world.spawn{data = {owner = e.x > 2 and 99999 or e.x > 1 and 1.5 or e}}
      world.spawn{tags = 'owner'}
      world.spawn{tags = 'crew body loot level'}
      world.spawn{data = {loot = e.name, level = 1}}
      world.spawn{tags = 'flag', data = {flag = e.x > 1}}
      world.spawn{data = {body = 1}}
      local data = {x = 1} data.y = 2 if e.x > 1 then data.x = 'far' end world.spawn{data = data} world.ent('c', data) print({})
      world.spawn(setmetatable({data = setmetatable({x = 1}, {__index = {y = 2}})}, {__index = {tags = 'c'}}))
      for i = 1, 700 do world.del(world.spawn{tags = 'c', data = {x = i, name = 'n'}}) world.ent('c', {hp = i % 200}) end
      for i = 1, 70 do local n = world.spawn{data = {x = i}} n['f' .. i] = i % 2 == 0 and i or 'odd' world.spawn{prototype = n, tags = 'c'} if i % 3 > 0 then world.del(n) end end
      for i = 1, 80 do world.tag(e, 't' .. i % 60) world.ent(world.msk(e), {x = i}) world.unt(e, 't' .. i % 60) end for o in world.select('t7') do world.del(o) end for o in world.select('m') do if o.id > 3 then world.unt(o, 'm') end end
      world.ent('c', {pos = {y = e.x / 3, x = -0}, vel = {x = e.x / 3, y = e.x}, look = {on = true, name = e.name}})
      world.ent('c', {vel = {x = 1}, look = {}, bag = {}, loot = {1, {a = e}, json.null}, body = {mass = 2}})
      world.ent('c', {vel = {x = 1, y = e.x * 100}})
      world.ent('c', {vel = {x = 1, z = 1}})
      for i = 1, 400 do world.ent('c', {pos = {x = e.x, y = i}, vel = {x = i / 3, y = i % 200}, at = {x = -0, far = i}}) end world.unt(e, 'm')
      for i = 1, 40 do e.y = (i < 30 or world.tick < 3) and i or 'far' world.ent('c', {pos = {x = e.y, y = 1}}) end
      for i = 1, 40 do world.ent('c', {vel = {x = i / 3, y = i * 2 * e.x}, pos = {x = 1 / (i + e.x - 43)}}) end
      for i = 1, 40 do world.spawn{template = 'boss', data = {pos = {x = i}, loot = {n = i}, body = {mass = i / 7}}} end
      world.ent('c', {vel = {x = e.x > 2 or 1, y = 1}, bag = e.x > 1 and {1} or {a = 1}})
      world.ent('c', {pos = {x = 1 / (e.x - 2), y = 1}})
      world.ent('c', {pos = {x = e.x > 1 and json.null or 1, y = e.none, z = 1}})
      world.ent('c', {pos = {x = json.null}, other = {f = e.x > 2 and print}})
      world.ent('c', {a = {b = {c = {d = {e = {f = e.x}}, n = 1}, id = 2}, s = ('é'):rep(50), l = {1, 2}}})
      world.ent('c', {pos = {x = 1, a_member_with_a_name_that_is_long_enough_to_cost_steps_when_it_is_copied = 2}, [''] = 1})
      local t = {x = 1} t.t = t world.ent('c', {pos = t})
      local t = setmetatable({x = e.x}, {__index = {y = 1}}) t.z = 2 world.ent('c', {pos = t, old = t}) t.x = 0
      world.res.home = {x = 1, y = 2} world.res.home.x += e.x world.ent('c', {pos = world.res.home, all = world.res})
      e.pos = e.pos or {x = 1, y = 2} local pos = e.pos pos.x += 1 local n = world.ent('c', {pos = pos, at = {x = pos.x}}) pos.y += 1 n.pos.y += n.at.x
      e.pos = e.pos or {x = 1, y = 2} local pos = e.pos local n = world.ent('c', {pos = {x = pos.x, y = 0}}) pos.y += 1 n.pos.x += pos.y
      e.bag, e.pos = e.bag or {}, {x = 1} table.insert(e.bag, 1) e.pos.y = 2 world.spawn{prototype = e, tags = 'c'} table.insert(e.bag, 2) world.unt(e, 'm')
      e.bag, e.pos = e.bag or {}, {x = 1} table.insert(e.bag, 1) e.pos.y = 2 world.spawn{prototype = e} table.insert(e.bag, 2)
      e.vel, e.pos = {x = 0.1}, {x = 1, y = 2} world.spawn{prototype = e, data = {pos = {x = 5, z = 6}, vel = {y = 9}}}
      world.spawn{template = 'boss', data = {pos = {y = e.x}, gear = {arm = {l = 5}}, bag = {3}, body = {}}}
      world.spawn{template = 'boss', data = {pos = 1, gear = {arm = 1, leg = {}}, bag = {a = 1}}}
      for i = 1, 400 do world.del(world.ent('c', {pos = {x = i, y = 1}})) world.ent('c', {pos = {x = i % 7 > 0 and i or 'far', y = i % 5 > 0 or (i % 2 > 0 and 'up' or {z = 1})}, vel = {x = i / 3, y = i % 200}}) end
      for i = 1, 300 do local p = {} p['k' .. i] = i world.ent('c', {pos = i % 3 > 0 and p or {x = 1}, n = i}) end
      e.flag = not e.flag e.y = (e.flag and 1 or 0) + world.count('flag') e.flag = true e.flag = e.x > 1
      world.del(e) e.flag = true print(e.flag) e.flag = false
      world.tag(e, 'flag other') e.y = world.count('flag') world.unt(e, 'flag') world.tag(e, 'flag speed') world.unt(e, 'hp flag')
      """;

  static Stream<Arguments> cases() {
    return CASES
        .lines()
        .flatMap(line -> Stream.of(Arguments.of(line, false), Arguments.of(line, true)));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void bothTiersAgree(String body, boolean typed) {
    TwinWorlds twins = twins(typed ? TYPED : PLAIN, body);
    tick(twins, 4);
  }

  @ParameterizedTest
  @MethodSource("limits")
  void bothStopAtTheSameEntity(Limit limit, long value) {
    TwinWorlds twins =
        twins(
            TYPED,
            "world.spawn{prototype = e, tags = 'a b', data = {owner = e, at = {far = {z = 1}}}} e.flag = true");
    twins.limit(limit, value);
    tick(twins, 10);
    assertThat(twins.fast.world.system("s").lastError()).isNotNull();
  }

  static Stream<Arguments> limits() {
    return Stream.of(
        Arguments.of(Limit.ENTITIES, 50),
        Arguments.of(Limit.WORLD_BYTES, 200_000),
        Arguments.of(Limit.VALUE_DEPTH, 1),
        Arguments.of(Limit.TAGS_PER_ENTITY, 6),
        Arguments.of(Limit.FIELDS_PER_ENTITY, 6),
        Arguments.of(Limit.STEPS_PER_RUN, 20_000));
  }

  @Test
  void aShuffledRunSkipsThoseThatNoLongerMatch() {
    TwinWorlds twins = new TwinWorlds(PLAIN, "shuffled");
    twins.both(
        world -> {
          world.eval("for i = 1, 3000 do world.ent(i % 3 == 0 and 'm' or 'rock', {n = 0}) end");
          return world.system(
              "s",
              "query: 'm', order: 'random'",
              """
              function(e)
                e.seen, e.n = 'yes', e.n + 1
                local other = world.pick('m')
                if e.id % 5 == 0 then world.del(other) elseif e.id % 5 == 1 then world.unt(other, 'm')
                elseif e.id % 5 == 2 then world.tag(other, 'met') else world.spawn{prototype = other} end
              end""");
        });
    tick(twins, 6);
    assertThat(twins.fast.world.system("s").specialized()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "world.spawn{template = 'orc', data = {owner = e, x = e.x}}",
        "world.spawn{template = 'boss', tags = 'look', data = {pos = {y = e.x}, vel = {x = 0.1, y = 1}, bag = {}}}"
      })
  void theUsualSpawnsAreSpecializedFromTheirFirstRun(String body) {
    TwinWorlds twins = twins(TYPED, body);
    twins.tick();
    assertThat(twins.fast.world.system("s").specialized()).isTrue();
  }

  private static void tick(TwinWorlds twins, int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
      twins.tick();
      if (tick == 1) {
        twins.snapshot();
      }
    }
    twins.compareStates();
  }

  private static TwinWorlds twins(String document, String body) {
    TwinWorlds twins = new TwinWorlds(document, body);
    // The first statement keeps it out of the kernel tier.
    String script = "function(e) e.seen = 'yes' " + body + " end";
    Object defined =
        twins.both(
            world -> {
              world.eval(
                  "for i = 1, 3 do world.ent('m', {x = i, y = 0, hp = 5, name = 'e' .. i}) end");
              return world.system("s", "query: 'm', onError: 'skipEntity'", script);
            });
    assertThat(defined).isInstanceOf(Outcome.class);
    return twins;
  }
}
