package dev.hatchery.engine.site;

import dev.hatchery.engine.model.Event;
import dev.hatchery.engine.script.DirectSpawns;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.lua.runtime.LuaFunction;
import dev.hatchery.lua.runtime.LuaState;
import dev.hatchery.lua.runtime.LuaTable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The keys that a handler's code expects of its events, so that it needs no tables for them. It
 * counts the steps, bytes and births of the tables that the general tier would make.
 */
public final class EventShape extends Site {
  private static final String DATA = "data";
  private static final int MAX_MEMBERS = 16;

  private final List<String> keys = new ArrayList<>();
  private final boolean hasData;
  private final boolean hasSender;
  private final boolean hasWorld;

  /** The keys of the data, unless that is taken as one value. */
  private final String @Nullable [] members;

  private final int guess;
  private final int dataGuess;
  private final LuaTable model;
  private final @Nullable LuaTable dataModel;
  private final long steps;
  private final long bytes;

  /** Those of the latest event: one for each key, and then one for each member. */
  private @Nullable Object[] values = LuaFunction.NONE;

  /**
   * The shape of one event.
   *
   * @param takesDataApart whether to do so, which needs an event that {@link #hasRecord}
   * @param scratch a state in which to try what things cost
   */
  public EventShape(
      Event sample, boolean takesDataApart, int guess, int dataGuess, LuaState scratch) {
    this.guess = guess;
    this.dataGuess = dataGuess;
    hasData = sample.data() != null;
    hasSender = sample.sender() != null;
    hasWorld = sample.world() != null;
    keys.add("name");
    addIf(hasData, DATA);
    addIf(hasSender, "sender");
    addIf(hasWorld, "world");
    members =
        takesDataApart && sample.data() instanceof JsonObject data
            ? data.keys().toArray(new String[0])
            : null;
    long stepsBefore = scratch.stepsLeft();
    long bytesBefore = scratch.bytesLeft();
    model = tableWith(keys, scratch);
    dataModel = members == null ? null : tableWith(members(), scratch);
    steps = stepsBefore - scratch.stepsLeft();
    bytes = bytesBefore - scratch.bytesLeft();
  }

  private void addIf(boolean present, String key) {
    if (present) {
      keys.add(key);
    }
  }

  private static LuaTable tableWith(List<String> keys, LuaState scratch) {
    LuaTable table = new LuaTable(scratch);
    keys.forEach(key -> table.set(key, true));
    return table;
  }

  /** Whether the event's data is an object with a few keys that cost nothing to convert. */
  public static boolean hasRecord(Event event) {
    return event.data() instanceof JsonObject data
        && data.size() <= MAX_MEMBERS
        && data.keys().stream().allMatch(DirectSpawns::isFreeKey);
  }

  public List<String> keys() {
    return keys;
  }

  public List<String> members() {
    return members == null ? List.of() : List.of(members);
  }

  /** A table with the event's keys, in the scratch state. */
  public LuaTable model() {
    return model;
  }

  /** The same for what the event has under that key, if that is taken apart. */
  public @Nullable LuaTable modelUnder(String key) {
    return key.equals(DATA) ? dataModel : null;
  }

  /** The latest event's value for one of the keys, or for one of the members after those. */
  public @Nullable Object value(int index) {
    return values[index];
  }

  /** Moves on to an event. */
  void take(Event event) {
    Checks.require(
        hasData == (event.data() != null)
            && hasSender == (event.sender() != null)
            && hasWorld == (event.world() != null),
        guess);
    world.beginEvent();
    world.lua.charge(steps);
    world.lua.allocate(bytes);
    world.lua.skipBirth();
    // Storing into an old array would cost the collector's barrier for each value.
    values = new Object[keys.size() + (members == null ? 0 : members.length)];
    int next = 0;
    values[next++] = world.toLuaString(event.name());
    if (members != null) {
      takeMembers(event.data(), members);
      next++;
    } else if (hasData) {
      values[next++] = world.toPlainLua(event.data());
    }
    if (hasSender) {
      values[next++] = world.toPlainLua(event.sender());
    }
    if (hasWorld) {
      values[next] = world.toPlainLua(event.world());
    }
  }

  private void takeMembers(@Nullable Object data, String[] expected) {
    if (!(data instanceof JsonObject object) || object.size() != expected.length) {
      throw new WrongGuess(dataGuess);
    }
    world.lua.skipBirth();
    int first = values.length - expected.length;
    for (int i = 0; i < expected.length; i++) {
      Checks.require(object.key(i).equals(expected[i]), dataGuess);
      Object value = object.value(i);
      values[first + i] = value instanceof Double ? value : world.toPlainLua(value);
    }
  }

  @Override
  void end() {
    super.end();
    values = LuaFunction.NONE;
  }
}
