package dev.hatchery.engine.site;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.engine.script.WorldAccess;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.lua.runtime.HostTable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One resource during a run. A number that replaces a number stays here until anything else reads
 * the resources, so that adding up into one does not copy them each time.
 */
public final class ResourceSite extends RootSite {
  private final String name;
  private final HostTable table;

  /** NaN unless the resource is a number. */
  private double number;

  /** Those of replacing it, which follow the number of resources. */
  private long writeSteps;

  private boolean unstored;
  private @Nullable Object stored;
  private @Nullable HostTable view;
  private final Map<List<String>, ResourceNumber> members = new LinkedHashMap<>();

  /** Takes a plain name, and {@code world.res}. */
  public ResourceSite(String name, HostTable table) {
    this.name = name;
    this.table = table;
  }

  /** What keeps the number that those plain names reach. It must be asked for before any run. */
  public ResourceNumber member(List<String> names) {
    return members.computeIfAbsent(names, ResourceNumber::new);
  }

  @Override
  void begin(WorldAccess access) {
    super.begin(access);
    reloadIfNamed(name);
  }

  @Override
  void end() {
    super.end();
    stored = null;
    view = null;
  }

  void reloadIfNamed(String changed) {
    JsonObject resources = world.state.properties().resources();
    writeSteps = WorldCosts.of(world.lua.rules()).assignResource(resources.size(), false);
    if (changed.equals(name)) {
      stored = resources.get(name);
      number = stored instanceof Double boxed ? boxed : Double.NaN;
      unstored = false;
      findViewIfNamed(name);
    }
  }

  void flush() {
    if (unstored) {
      unstored = false;
      world.state.setResource(name, number);
    }
  }

  /** The number, or NaN for anything else. */
  public double cell() {
    return number;
  }

  /** The object of the cell as a mixed value, when that is no number. */
  public @Nullable Object other() {
    return stored == null || stored instanceof Boolean ? stored : table.getField(name);
  }

  public double number(int guess) {
    if (Double.isNaN(number)) {
      throw new WrongGuess(guess);
    }
    return number;
  }

  @Override
  public @Nullable Object value(int row, int guess) {
    // Only arrays and objects are asked for, so any other value will do for a wrong guess.
    return view != null ? view : stored;
  }

  @Override
  HostTable view(int row, int guess) {
    return value(row, guess) instanceof HostTable open
        ? open
        : StoredNodes.asView(table.getField(name), guess);
  }

  /** Replaces a number, if that costs {@link WorldCosts#WRITE_RESOURCE}. The caller charges it. */
  public boolean tryNumber(double value) {
    return writeSteps == WorldCosts.WRITE_RESOURCE && replace(value);
  }

  /** Replaces a number by any that can be stored. */
  private boolean replace(double value) {
    if (!(stored instanceof Double) || !Cell.isStorable(value)) {
      return false;
    }
    number = asStored(value);
    unstored = true;
    return true;
  }

  /** The number, with no sign if it is zero. Adding 0 would lengthen the wait for a sum's terms. */
  public static double asStored(double value) {
    return Double.doubleToRawLongBits(value) == Long.MIN_VALUE ? 0 : value;
  }

  public void setNumber(double value) {
    if (replace(value)) {
      world.lua.chargeLater(writeSteps);
    } else {
      table.setField(name, value);
    }
  }

  public void set(@Nullable Object value) {
    if (value instanceof Double boxed) {
      setNumber(boxed);
    } else {
      table.setField(name, value);
    }
  }

  void findViewIfNamed(String changed) {
    if (changed.equals(name)) {
      view = world.resourceView(name);
      for (ResourceNumber member : members.values()) {
        member.readFrom(view == null ? stored : null);
      }
    }
  }
}
