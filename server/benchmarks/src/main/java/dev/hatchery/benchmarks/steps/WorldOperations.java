package dev.hatchery.benchmarks.steps;

import java.util.List;

/**
 * Entities, views and the {@code world} table. To measure another operation, add a line to a scene.
 */
final class WorldOperations {
  private static final Scene FIELDS =
      Scene.named("fields")
          .fill(
              """
              for n = 1, 3 do
                local e = world.ent('a', {id2 = 0})
                for k = 2, N do e['f' .. k] = k end
              end
              local data = {} for k = 1, N do data['g' .. k] = k end
              world.ent('b', data)""")
          .locals(
              """
              local e, b, key, data = world.first('a'), world.first('b'), 'f' .. N, {}
              for k = 1, N do data['g' .. k] = k end""")
          .operations(
              """
              x = e[key]
              x = b.g3
              e.f3 = i
              e[key] = i
              b.g3 = i
              b.g3 = i % 2 == 0
              b.g3 = 'text'
              b.g3 = nil; b.g3 = i
              e.f3 = nil; e.f3 = i
              e.f4 = {x = i, y = i}
              x = next(e, x)
              x = next(b, x)
              world.del(world.ent('c', data))
              world.del(world.spawn{prototype = e})
              world.del(world.spawn{prototype = b})""");

  /** A narrow entity in a page whose columns are all taken by its neighbours. */
  private static final Scene NEIGHBOURS =
      Scene.named("beside wide entities")
          .fill(
              """
              world.ent('a', {u = 1})
              for n = 1, 3 do
                local e = world.ent('wide', {})
                for k = 1, 120 do e['f' .. n .. '_' .. k] = k end
              end
              world.first('a').v = 1""")
          .locals("local e = world.first('a')")
          .operations(
              """
              e.u = i
              e.v = i
              x = next(e)
              world.del(world.ent('c', {u = 1}))
              world.del(world.spawn{prototype = e})""");

  private static final Scene VIEWS =
      Scene.named("views")
          .fill(
              """
              local list, map, rows = {}, {}, {}
              for k = 1, N do list[k] = math.random(N); map['k' .. k] = k; rows[k] = {v = k} end
              world.ent('a', {list = list, map = map, rows = rows, text = ('é'):rep(N)})
              world.res.list = list""")
          .locals(
              """
              local e, t, record = world.first('a'), {}, {}
              for k = 1, N do t[k] = k; record['k' .. k] = k end
              local list, map, rows, text = e.list, e.map, e.rows, e.text""")
          .operations(
              """
              x = list[i * 7919 % N + 1]
              list[i * 7919 % N + 1] = i
              x = map.k3
              map.k3 = i
              map.z = i; map.z = nil
              rows[i * 7919 % N + 1].v = i
              for k, v in ipairs(list) do s += v end
              x = next(map, x)
              table.insert(list, i); table.remove(list)
              table.insert(list, 1, i); table.remove(list, 1)
              table.insert(rows, 1, {v = i}); table.remove(rows, 1)
              table.sort(list)
              table.move(list, 1, N - 1, 2)
              x = table.move(list, 1, N, 1, {})
              x = json.encode(map)
              e.copy = t
              e.copy = record
              e.copy = list
              list[1] = i; e.copy = list
              map.k3 = i; e.copy = map
              rows[1].v = i; e.copy = rows
              e.copy = list; e.copy[1] = i
              world.res.copy = world.res.list; world.res.copy[1] = i
              x = e.text
              e.text = text""");

  private static final Scene RESOURCES =
      Scene.named("resources")
          .fill("for k = 1, N do world.res['r' .. k] = k end world.res.box = {0}")
          .operations(
              """
              x = world.res.r3; x = world.tick
              world.res.r3 = i
              world.res.r4 = i % 2 == 0 and 'a' or 'bc'
              world.res.fresh = i; world.res.fresh = nil
              x = next(world.res, x)""");

  private static final Scene TAGS =
      Scene.named("tags and groups")
          .fill(
              """
              local names = {} for k = 1, N do names[k] = 't' .. k end
              world.spawn{tags = names, groups = names}""")
          .locals("local e = world.first('t1'); local mask = world.msk(e)")
          .operations(
              """
              x = world.has(e, 't3')
              x = world.msk(e).t3
              x = next(mask, x)
              world.tag(e, 'z'); world.unt(e, 'z')
              local tag = 'n' .. i % 999; world.tag(e, tag); world.unt(e, tag)
              world.del(world.ent(mask))
              world.del(world.spawn{prototype = e})
              x = world.groups(e)
              world.group_add('z', e); world.group_remove('z', e)
              world.group_enable('on', 'z')""");

  private static final Scene ENTITIES =
      Scene.named("entities")
          .members(
              """
              "templates": {"unit": {"tags": "c", "data": {"x": 1, "y": 2}}},
              "modules": {"m": {"script": "return {f = function() end}"}},
              "systems": [
                {"name": "idle", "stage": "manual", "script": "function() end"},
                {"name": "move", "stage": "manual", "query": "a", "script": "function(e) e.v = 1 end"}]""")
          .fill(
              """
              local side = math.sqrt(N) * 10
              for k = 1, N do
                world.ent('a', {x = math.random() * side, y = math.random() * side, v = 0, link = k})
              end
              for k = N, 2, -1 do
                local a, b = world.get(k), world.get(math.random(k - 1))
                a.link, b.link = b.link, a.link
              end
              world.get(1).act = 'm.f'""")
          .locals("local e = world.get(1); local at = e")
          .operations(
              """
              x = world.exists(i)
              at = world.get(at.link)
              world.get(i * 7919 % N + 1).v = i
              for m in world.select('a') do x = m end
              x = world.first('a'); x = world.count('a')
              x = world.first('none')
              x = world.count('a, !n' .. i % 500)
              world.tag(e, 'z'); x = world.count('z'); world.unt(e, 'z')
              world.tag(e, 'z'); for m in world.select('z') do world.unt(m, 'z') end
              x = world.near(i * 7919 % N + 1, 20, 'a')
              x = world.near(e, 1e9, 'a')
              x = world.near(i * 7919 % N + 1, 20, 'a', {live = true})
              e.x = i % 99; x = world.near(e, 0, 'a', {live = true})
              x = world.offset(e, i * 7919 % N + 1)
              x = world.pick('a')
              for m in world.select('a', {order = 'random'}) do x = m end
              x = world.sum('a', 'x'); x = world.mean('a', 'y')
              x = world.min('a', 'x'); x = world.max('a', 'y')
              world.cancel(world.emit('ping', i, {after = i * 7919 % 1000}))
              world.filter('z', 'a'); world.clear('z')
              world.clear('z')
              world.group_enable('on', 1)
              world.del(world.ent('c', {x = i, y = i}))
              world.del(world.spawn{template = 'unit'})
              world.emit('ping', i)
              world.emit('ping', i, {after = i * 7919 % 1000, to = 'p', about = e})
              world.invoke(e, 'act')
              x = require('m')
              world.run('idle')
              world.run('move')
              world.stop()""");

  private static final Scene REFERENCES =
      Scene.named("references")
          .members(
              """
              "components": {"parent": {"type": "entity", "onDelete": "cascade"},
                "target": {"type": "entity"}, "friends": {"type": "entities"}}""")
          .fill(
              """
              local all = {}
              for k = 1, N do all[k] = world.ent('a', {k = k, parent = k > 1 and k // 2 or nil}) end
              world.get(1).friends = all""")
          .locals("local e, o = world.get(1), world.get(2); local friends = e.friends")
          .operations(
              """
              x = o.parent.k
              o.target = i * 7919 % N + 1
              for k, f in ipairs(friends) do x = f end
              table.insert(friends, table.remove(friends))
              o.friends = friends
              x = world.find('k', i * 7919 % N + 1)
              o.k = i; x = world.find('k', i, 'a')
              x = world.find('parent', i * 7919 % N + 1)
              x = world.ent('c'); o.target = world.ent('c', {parent = x}); world.del(x)
              x = world.ent('c'); table.insert(friends, 1, x); world.del(x)""");

  private static final Scene MESSAGES =
      Scene.named("messages and rooms")
          .locals(
              """
              local names, record, text = {}, {}, ('x'):rep(10 * N)
              for k = 1, N do names[k] = 'p' .. k; record['k' .. k] = k end""")
          .operations(
              """
              world.send('board', 'won', i)
              world.send('board', 'won', record)
              world.send('board', 'won', text)
              world.open('match')
              world.open('match', {subjects = names})
              world.open('match', {resources = record})
              world.lock(i % 2 == 0)
              world.close()""")
          .turnsPerRun(1024);

  /** A rejection ends its handler, so a loop can repeat only the refusal outside one. */
  private static final Scene LOOKING_BACK =
      Scene.named("looking back")
          .members("\"lookBack\": {\"ticks\": 20, \"fields\": [\"x\", \"y\"]}")
          .fill("for k = 1, N do world.ent('a', {x = k, y = k}) end")
          .operations(
              """
              x = world.past(i * 7919 % N + 1, 0)
              x = world.past(i * 7919 % N + 1, 1).x
              x = world.past(i * 7919 % N + 1, 1.5).x
              x = pcall(world.reject, 'no')""");

  private static Scene grid(String type, int side) {
    return Scene.named("grid of " + type)
        .members(
            "\"grids\": {\"g\": {\"size\": [%d, %d], \"type\": \"%s\"}}"
                .formatted(side, side, type))
        .fill(
            "for k = 1, N * N // 8 do world.grid.g:set(math.random(N - 1), math.random(N - 1), 1) end")
        .locals("local g = world.grid.g")
        .operations(
            """
            x = g:get(i * 7919 % N, i * 104729 % N)
            g:set(i * 7919 % N, i * 104729 % N, i % 3)
            g:fill(i % 2)
            g:fill(i % 2); x = g:count(0)
            x = g:count(i % 250)
            x = g:sum()
            x = g:count(1, i % N, i * 7919 % N, 1)
            x = g:sum(i % N, 0, N)
            x = g:pick(1)
            for a, b in g:cells(1) do x = a end
            x = g:path(0, 0, N // 4, N // 4)
            x = g:ray(0, 0, 0, N)""")
        .sized(side);
  }

  private WorldOperations() {}

  static List<Scene> scenes() {
    return List.of(
        FIELDS.sized(4),
        FIELDS.sized(120),
        FIELDS.sized(290),
        FIELDS.sized(4000),
        NEIGHBOURS,
        VIEWS.sized(4),
        VIEWS.sized(128),
        VIEWS.sized(100_000),
        RESOURCES.sized(4),
        RESOURCES.sized(120),
        RESOURCES.sized(10_000),
        TAGS.sized(4),
        TAGS.sized(4000),
        grid("byte", 16),
        grid("byte", 2048),
        grid("double", 2048),
        REFERENCES.sized(10),
        REFERENCES.sized(100_000),
        MESSAGES.sized(4),
        MESSAGES.sized(100),
        LOOKING_BACK.sized(100_000),
        ENTITIES.sized(100),
        ENTITIES.sized(300_000));
  }
}
