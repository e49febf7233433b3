package dev.hatchery.client;

import java.util.List;
import java.util.Map;

/** Describes a system. Immutable: each method returns a new description. */
public final class SystemSpec {
  final Members members;

  private SystemSpec(Members members) {
    this.members = members;
  }

  /** A Lua function, or a chunk that returns one. With nothing more it runs once a tick. */
  public static SystemSpec script(String lua) {
    return new SystemSpec(Members.of("script", lua));
  }

  /** A Java system from one of the server's plugins. */
  public static SystemSpec plugin(String name) {
    return new SystemSpec(Members.of("native", name));
  }

  /** Calls {@code f(e, dt)} for each match. */
  public SystemSpec query(String terms) {
    return with("query", terms);
  }

  /** Calls it only for the entities that match now, and did not when its last run ended. */
  public SystemSpec whenEntered() {
    return with("when", "entered");
  }

  /** Calls it for the entities that matched then, and do not now. A deleted one is read-only. */
  public SystemSpec whenLeft() {
    return with("when", "left");
  }

  /** Calls it only for the entities that matched both times, and differ in one of these fields. */
  public SystemSpec whenChanged(String... fields) {
    return with("when", "changed").with("fields", List.of(fields));
  }

  /** Calls {@code f(a, b, …, dt)} for each combination of two to four matches. */
  public SystemSpec combine(int size) {
    return with("combine", size);
  }

  /** Calls {@code f(a, b, dt)} for each match of the query and each match of these terms. */
  public SystemSpec against(String terms) {
    return with("against", terms);
  }

  /** Keeps only the pairs that are at most this far apart. */
  public SystemSpec within(double radius) {
    return with("within", radius);
  }

  /**
   * The same with the radius in a resource, at a path such as {@code p.sight}, read at each run.
   */
  public SystemSpec withinResource(String path) {
    return with("within", Map.of("resource", path));
  }

  /** Visits the matches of its query in a fresh random order each run, instead of by id. */
  public SystemSpec randomOrder() {
    return with("order", "random");
  }

  /** Calls {@code f(event, dt)} for each event with one of these names. */
  public SystemSpec on(String... events) {
    return with("on", List.of(events));
  }

  /** Calls {@code f(x, y, value, dt)} for each cell of a grid, and stores what it returns. */
  public SystemSpec grid(String name) {
    return with("grid", name);
  }

  /** Runs in this stage instead of {@code update}. */
  public SystemSpec stage(String stage) {
    return with("stage", stage);
  }

  /** Runs before these systems of the same stage. */
  public SystemSpec before(String... systems) {
    return with("before", List.of(systems));
  }

  /** Runs after these systems of the same stage. */
  public SystemSpec after(String... systems) {
    return with("after", List.of(systems));
  }

  /** Runs only on the ticks that are divisible by this number. */
  public SystemSpec every(int ticks) {
    return with("every", ticks);
  }

  /** Switches the system on or off. */
  public SystemSpec enabled(boolean enabled) {
    return with("enabled", enabled);
  }

  /** Makes an error undo the whole tick, whatever the world's {@code onError} says. */
  public SystemSpec failOnError() {
    return with("onError", "fail");
  }

  /** Makes an error undo only this system's run, instead of the whole tick. */
  public SystemSpec skipOnError() {
    return with("onError", "skip");
  }

  /** Makes an error undo only the failing call, instead of the whole tick. */
  public SystemSpec skipEntityOnError() {
    return with("onError", "skipEntity");
  }

  private SystemSpec with(String name, Object value) {
    return new SystemSpec(members.with(name, value));
  }

  @Override
  public String toString() {
    return members.toString();
  }
}
