package dev.hatchery.benchmarks.engine;

import dev.hatchery.engine.model.SystemBuilder;
import dev.hatchery.engine.model.SystemDef;
import java.util.List;

/**
 * The same entities and ticks for Hatchery and for an outside Lua. In a spawn, {@code i} is the
 * entity's id and {@code N} the number of entities.
 *
 * @param measure the Lua expression over {@code e} whose sum is the checksum
 * @param ticker see {@link OutsideLua}
 */
record Workload(
    String name,
    String spawn,
    List<SystemBuilder> systems,
    String measure,
    String outsideSpawn,
    String ticker) {

  /** One system over all entities, whose very source the outside Lua runs too. */
  static Workload onEach(String name, String fields, String measure, String script) {
    return of(
        name,
        fields,
        measure,
        List.of(SystemDef.builder("logic").query("m").script(script)),
        OutsideLua.onEach(script));
  }

  static Workload of(
      String name, String fields, String measure, List<SystemBuilder> systems, String ticker) {
    String spawn = "world.ent('m', {" + fields + "})";
    return new Workload(name, spawn, systems, measure, spawn, ticker);
  }

  /** The same, with a tag on the entities for which a Lua condition holds. */
  Workload tagging(String tag, String condition) {
    return new Workload(
        name,
        spawn.replace("'m'", "(" + condition + ") and 'm," + tag + "' or 'm'"),
        systems,
        measure,
        outsideSpawn.replace("'m', {", "'m', {" + tag + " = " + condition + ", "),
        ticker);
  }

  ScriptedWorld hatchery(int count) {
    ScriptedWorld world = new ScriptedWorld(1, measure).populate(count, sized(count, spawn));
    systems.forEach(world::system);
    return world;
  }

  OutsideLua outside(String program, int count) {
    return new OutsideLua(program, count, sized(count, outsideSpawn), ticker, measure);
  }

  private static String sized(int count, String statement) {
    return "local N = " + count + " " + statement;
  }
}
