package dev.hatchery.benchmarks.engine;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.EngineOptions;
import dev.hatchery.engine.World;
import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.json.DocumentJson;
import dev.hatchery.engine.json.Formats;
import dev.hatchery.engine.json.JsonOutput;
import dev.hatchery.engine.model.ComponentDef;
import dev.hatchery.engine.model.FieldType;
import dev.hatchery.engine.model.SystemDef;
import dev.hatchery.engine.value.JsonArray;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Holds the size that {@code worldBytes} bounds against the heap that a world really keeps, for
 * worlds of many shapes, as scripts built them and as an import does. It fails if any keeps more
 * than 1.5 times its size. An argument picks shapes by a pattern.
 */
public final class HeapShapes {
  private static final double MOST_HEAP_PER_BYTE = 1.5;
  private static final String XY = "{x = i % 300, y = i // 300}";

  /**
   * @param statement is run for each {@code i} up to the count
   * @param then what else happens to the world before it is measured
   */
  private record Case(String name, int count, String statement, Consumer<ScriptedWorld> then) {
    Case(String name, int count, String statement) {
      this(name, count, statement, world -> {});
    }
  }

  private static final List<Case> CASES =
      List.of(
          new Case(
              "four numbers, all written",
              100_000,
              "world.ent('m', {x = i, y = i, vx = 1, vy = 1})",
              ticking("m", "function(e) e.x += 1 e.y += 1 e.vx += 1 e.vy += 1 end")),
          new Case(
              "moving and searched",
              60_000,
              "world.ent('m', " + XY + ")",
              ticking(
                  "m",
                  "function(e) e.x += 1 e.y += 1 if e.id % 50 == 0 then world.near(e, 2, 'm') end end")),
          new Case(
              "the same, at three radii",
              60_000,
              "world.ent('m', " + XY + ")",
              ticking(
                  "m",
                  "function(e) e.x += 1 e.y += 1 world.near(e, e.id < 9 and 40 or e.id < 3000 and 6 or 0.5, 'm') end")),
          new Case(
              "a sixth deleted",
              100_000,
              "world.ent('m', {s = 'name' .. i, path = {i, i}})",
              after("for id = 1, 100000, 6 do world.del(id) end")),
          new Case("a tag each", 40_000, "world.ent('t' .. i)"),
          new Case(
              "a set of tags each",
              20_000,
              "local t = {} for b = 0, 15 do if i // 2 ^ b % 2 == 1 then t[#t + 1] = 'b' .. b end end world.ent(t)"),
          new Case("a field name each", 40_000, "world.ent('', {['f' .. i] = i + 0.5})"),
          new Case("1,000 field names", 60_000, "world.ent('', {['f' .. i % 1000] = i + 0.5})"),
          new Case(
              "seven kinds, interleaved",
              70_000,
              "local k = i % 7 world.ent('k' .. k, {['a' .. k] = i, ['b' .. k] = i, ['c' .. k] = i, ['d' .. k] = i})",
              ticking("k3", "function(e) e.a3 += 1 e.b3 += 1 e.c3 += 1 e.d3 += 1 end")),
          new Case("200 fields each", 2000, wide(200)),
          new Case("1,000 fields each", 400, wide(1000)),
          new Case(
              "names and tags that came and went",
              20_000,
              "local e = world.ent('t' .. i, {x = i}) world.unt(e, 't' .. i) for f = 1, 20 do e['f' .. f] = 1 end",
              after("for e in world.select('') do for f = 1, 20 do e['f' .. f] = nil end end")),
          new Case("short strings", 60_000, "world.ent('', {a = 'a' .. i, b = 'b' .. i})"),
          new Case("long strings, not Latin", 5000, "world.ent('', {s = ('ж'):rep(1000) .. i})"),
          new Case("vectors", 60_000, "world.ent('', {pos = " + XY + ", vel = " + XY + "})"),
          new Case(
              "arrays of numbers",
              5000,
              "local t = {} for n = 1, 60 do t[n] = i + n end world.ent('', {t = t})"),
          new Case(
              "arrays of vectors",
              3000,
              "local t = {} for n = 1, 20 do t[n] = {x = i + n, y = i - n} end world.ent('', {t = t})"),
          new Case(
              "arrays of records",
              3000,
              "local t = {} for n = 1, 20 do t[n] = {kind = 'axe', count = i + n} end world.ent('', {t = t})"),
          new Case(
              "objects with keys of their own",
              10_000,
              "local t = {} for n = 1, 8 do t[i .. '.' .. n] = i + n end world.ent('', {t = t})"),
          new Case(
              "references, each to another",
              60_000,
              "world.ent('', {to = i})",
              indexed(FieldType.ENTITY)),
          new Case(
              "lists of references",
              60_000,
              "local t = {} for n = 1, 20 do t[n] = i - n + 1 end world.ent('', {to = i % 20 == 0 and t or nil})",
              indexed(FieldType.ENTITIES)),
          new Case("groups", 40_000, "world.spawn{groups = {i, 'g' .. i}}"),
          new Case(
              "a resource keyed by id",
              100_000,
              "world.res.seen = world.res.seen or {} world.res.seen['id' .. i] = i + 0.5"),
          new Case(
              "pending events",
              30_000,
              "world.emit('hit', {target = i, damage = i + 0.5}, {after = 1000})"),
          new Case(
              "deleted, and awaited by three systems",
              30_000,
              "world.ent('k' .. i % 3, " + XY + ")",
              HeapShapes::awaitDeleted));

  private HeapShapes() {}

  public static void main(String[] arguments) {
    Pattern wanted = Pattern.compile(arguments.length > 0 ? arguments[0] : "");
    System.out.println("\n| world | size, KB | heap / size | once imported |\n|---|---|---|---|");
    double worst = 0;
    for (Case shape : CASES) {
      if (wanted.matcher(shape.name).find()) {
        worst = Math.max(worst, measure(shape));
      }
    }
    if (worst > MOST_HEAP_PER_BYTE) {
      throw new IllegalStateException("a world keeps " + worst + " times its size");
    }
  }

  private static double measure(Case shape) {
    AtomicReference<World> held = new AtomicReference<>(build(shape));
    long size = requireNonNull(held.get()).bytes();
    byte[] export = export(requireNonNull(held.get()));
    double built = (double) freedByDropping(held) / size;
    held.set(imported(export));
    if (requireNonNull(held.get()).bytes() != size) {
      throw new IllegalStateException(shape.name + ": an import has another size");
    }
    double copy = (double) freedByDropping(held) / size;
    System.out.printf(
        Locale.ROOT, "| %s | %,d | %.2f | %.2f |%n", shape.name, size / 1024, built, copy);
    return Math.max(built, copy);
  }

  /** Measured on the way down, which leaves out the caches that all worlds share. */
  private static long freedByDropping(AtomicReference<World> held) {
    long before = Footprint.heapInUse();
    WeakReference<World> dropped = new WeakReference<>(held.getAndSet(null));
    long after = Footprint.heapInUse();
    if (!dropped.refersTo(null)) {
      throw new IllegalStateException("something still holds the world, so it would seem small");
    }
    return before - after;
  }

  private static World build(Case shape) {
    try (ScriptedWorld scripted = new ScriptedWorld(1, "0")) {
      shape.then.accept(scripted.populate(shape.count, shape.statement));
      return scripted.world;
    }
  }

  private static byte[] export(World world) {
    return JsonOutput.json(out -> DocumentJson.write(out, world.snapshot().toDocument("copy")));
  }

  private static World imported(byte[] export) {
    return World.create(
        DocumentJson.read(() -> Formats.json().createParser(export)), EngineOptions.standard());
  }

  private static String wide(int fields) {
    return "local t = {} for f = 1, " + fields + " do t['f' .. f] = i + f end world.ent('', t)";
  }

  private static Consumer<ScriptedWorld> ticking(String query, String script) {
    return world -> {
      world.system(SystemDef.builder("s").query(query).script(script));
      for (int tick = 0; tick < 3; tick++) {
        world.tick();
      }
    };
  }

  private static Consumer<ScriptedWorld> after(String script) {
    return world -> world.apply(new Command.Eval(script, JsonArray.EMPTY));
  }

  private static Consumer<ScriptedWorld> indexed(FieldType type) {
    return world ->
        after("world.find('to', 1)")
            .accept(world.apply(new Command.Define(ComponentDef.of("to", type))));
  }

  private static void awaitDeleted(ScriptedWorld world) {
    for (String query : List.of("REMOVED k0", "REMOVED k1", "REMOVED !k0")) {
      world.system(
          SystemDef.builder("s" + world.world.seq()).query(query).script("function() end"));
    }
    after("for e in world.select('') do world.del(e) end").accept(world);
  }
}
