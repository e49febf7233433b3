package dev.hatchery.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.engine.EngineOptions;
import dev.hatchery.engine.Snapshot;
import dev.hatchery.engine.World;
import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.command.Outcome;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.json.CommandCodec;
import dev.hatchery.engine.json.JsonOutput;
import dev.hatchery.lua.runtime.LuaThreads;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Any text, as the body of a system, does the same with and without the fast tiers, and leaves a
 * world that can be stored. An input's first byte chooses the kind of system.
 */
final class SystemTarget {
  static final String NAME = "fuzzed";

  private static final EngineOptions OPTIONS =
      EngineOptions.standard()
          .withLimits(
              SmallWorld.LIMITS.over(EngineOptions.standard().defaults()),
              EngineOptions.standard().maxima());
  private static final Snapshot FIRST = World.create(SmallWorld.document("w"), OPTIONS).snapshot();
  private static final Command TICK = new Command.Tick(null);

  /** A kind of system: the members of its definition, its parameters, and some bodies. */
  private record Form(Map<String, Object> members, String parameters, List<String> seeds) {
    Form(Map<String, Object> members, String parameters, String... seeds) {
      this(members, parameters, List.of(seeds));
    }
  }

  private static final List<Form> FORMS =
      List.of(
          new Form(
              Map.of("query", "mov"),
              "e",
              "if e.x < 2 or math.random() < 0.5 then e.x += e.vx * g:get(e.x, 1) else e.vx = -math.sqrt(e.y) end",
              "g:set(e.x, 1, 25) e.y = g:count(0, e.x, 1, 2) + g:sum(1, 1, 1, {diagonal = false}) + g:get(3, 2)",
              "e.way = g:path(0, 0, 3, 0) e.x, e.y = g:ray(0.5, 0.5, 3, 2) for x, y in g:cells(0) do g:set(g:pick(0), y, 1) end",
              "local n = world.ent('', {owner = e}) e.pals = {1, 2} table.insert(e.pals, n) world.del(world.find('owner', e)[1])",
              "e.x += math.normal(1, 2) + math.poisson(3) + #world.near(e, 4, '', {live = true}) + world.offset(e, {8, 1})",
              "world.send('w', 'e', world.past(e, 0.5)) world.open('w', {subjects = {'p'}}) world.lock(true) world.cancel(1)"),
          new Form(
              Map.of("grid", "move"),
              "x, y, n",
              "if g:count(0, x, y, 1) > 2 then return n + 1 end return g:get(x - 1, y) or 3"),
          new Form(
              Map.of("query", "mov", "against", "mov", "within", 9.0),
              "a, b",
              "a.vx += (b.x - a.x) / 2"),
          new Form(
              Map.of("query", "mov", "when", "changed", "fields", List.of("x")),
              "e",
              "e.vx = e.x + #e.bag"));

  private SystemTarget() {}

  static List<byte[]> seeds() {
    return IntStream.range(0, FORMS.size())
        .boxed()
        .flatMap(index -> FORMS.get(index).seeds().stream().map(Character.toString(index)::concat))
        .map(text -> text.getBytes(UTF_8))
        .toList();
  }

  /** Returns the world that had the fast tiers. */
  static World check(byte[] input) throws IOException {
    World fast = World.from(FIRST, OPTIONS);
    if (input.length > 0) {
      Form form = FORMS.get(Math.floorMod(input[0], FORMS.size()));
      String body = new String(input, 1, input.length - 1, UTF_8);
      World general = World.from(FIRST, OPTIONS.withKernels(false));
      assertThat(play(fast, form, body)).isEqualTo(play(general, form, body));
      StoredBytesTarget.assertRestores(fast.snapshot());
    }
    return fast;
  }

  private static List<Object> play(World world, Form form, String body) {
    return LuaThreads.call(
        () -> {
          List<Object> seen = new ArrayList<>();
          try {
            world.apply(define(form, body));
            for (int tick = 0; tick < 2; tick++) {
              Outcome outcome = world.apply(TICK);
              seen.add(List.of(outcome.logs(), outcome.errors(), world.sent()));
              seen.add(world.system(NAME).lastSteps());
            }
          } catch (HatcheryException refused) {
            seen.add(refused.getMessage());
          }
          seen.add(world.snapshot().hash());
          return seen;
        });
  }

  private static Command define(Form form, String body) {
    String script =
        "local g = world.grid.move return function(%s) %s\nend".formatted(form.parameters(), body);
    return CommandCodec.decode(
        JsonOutput.cbor(
            out -> {
              out.begin().name("define").begin().name("system").begin().name(NAME).begin();
              form.members().forEach(out::put);
              out.put("onError", "skipEntity").put("script", script);
              out.end().end().end().end();
            }));
  }
}
