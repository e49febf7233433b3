package dev.hatchery.engine.columns;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.engine.cell.ColumnKey;
import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.error.Problem;
import dev.hatchery.engine.model.ComponentDef;
import dev.hatchery.engine.model.FieldType;
import dev.hatchery.engine.plugin.Columns;
import dev.hatchery.engine.plugin.NativeSystem;
import dev.hatchery.engine.storage.Rows;
import dev.hatchery.engine.value.JsonObject;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a plugin's system as a loop over columns. A block with anything wrong in it is left over
 * whole, so that {@link #runAlone} can find which entities are at fault.
 */
public final class NativeLoop implements ColumnLoop {
  private final NativeSystem system;
  private final List<Use> uses = new ArrayList<>();
  private final Map<String, Integer> indexes = new HashMap<>();

  public NativeLoop(NativeSystem system, Map<String, ComponentDef> components) {
    this.system = system;
    for (String path :
        Stream.concat(system.writes().stream(), system.reads().stream()).distinct().toList()) {
      indexes.put(path, uses.size());
      ColumnKey key = ColumnKey.parse(path);
      uses.add(new Use(key, system.writes().contains(path), key.typeIn(components), false));
    }
  }

  @Override
  public List<Use> uses() {
    return uses;
  }

  @Override
  public boolean needsIds() {
    return true;
  }

  @Override
  public boolean needsWholeBlocks() {
    return true;
  }

  @Override
  public int runRange(Frame frame, int from, int to) {
    return from == 0 && run(new View(frame.in, frame.out, frame.ids, to), frame.uniforms[0]) == null
        ? to
        : from;
  }

  @Override
  public int runSlots(Frame frame, int from, int to) {
    return from;
  }

  /**
   * Runs one entity, however its fields are stored.
   *
   * @return the merge patch to apply to it
   */
  public JsonObject runAlone(Rows rows, int row, double dt) {
    double[][] in = new double[uses.size()][];
    Arrays.setAll(in, use -> new double[] {rows.number(row, uses.get(use).key())});
    double[][] out = new double[uses.size()][1];
    Problem problem = run(new View(in, out, new double[] {(double) rows.id(row)}, 1), dt);
    if (problem != null) {
      throw new HatcheryException(problem.withEntity(rows.id(row)));
    }
    JsonObject patch = JsonObject.EMPTY;
    for (int use = 0; use < uses.size(); use++) {
      if (uses.get(use).written()) {
        ColumnKey key = uses.get(use).key();
        patch = patch.merge(key.patchSetting(rows.get(row, key.field()), out[use][0]));
      }
    }
    return patch;
  }

  private @Nullable Problem run(View view, double dt) {
    for (int use = 0; use < uses.size(); use++) {
      double[] cells = (double[]) view.in[use];
      for (int i = 0; i < view.size; i++) {
        if (!Cell.isNumber(cells[i])) {
          return problem(use, "needs a number in");
        }
      }
      if (uses.get(use).written()) {
        System.arraycopy(cells, 0, view.out[use], 0, view.size);
      }
    }
    try {
      system.run(view, dt);
    } catch (RuntimeException | AssertionError | LinkageError e) {
      return new Problem(
          ErrorCode.SCRIPT_ERROR, "the native system '" + system.name() + "' threw " + e);
    }
    for (int use = 0; use < uses.size(); use++) {
      if (uses.get(use).written()
          && !fit(
              (double[]) view.out[use],
              view.size,
              Objects.requireNonNullElse(uses.get(use).type(), FieldType.DOUBLE))) {
        return problem(use, "wrote a number that does not fit");
      }
    }
    return null;
  }

  private static boolean fit(double[] cells, int size, FieldType type) {
    for (int i = 0; i < size; i++) {
      cells[i] = type.fit(cells[i]);
      if (Double.isNaN(cells[i])) {
        return false;
      }
    }
    return true;
  }

  private Problem problem(int use, String what) {
    ColumnKey key = uses.get(use).key();
    return new Problem(
            ErrorCode.SCRIPT_ERROR,
            "the native system '" + system.name() + "' " + what + " '" + key + "'")
        .withField(key.field());
  }

  private final class View implements Columns {
    final Object[] in;
    final Object[] out;
    final double[] ids;
    final int size;

    View(Object[] in, Object[] out, double[] ids, int size) {
      this.in = in;
      this.out = out;
      this.ids = ids;
      this.size = size;
    }

    @Override
    public int size() {
      return size;
    }

    @Override
    public long id(int index) {
      return (long) ids[Objects.checkIndex(index, size)];
    }

    @Override
    public double[] read(String field) {
      Integer use = indexes.get(field);
      if (use == null) {
        throw new IllegalArgumentException("'" + field + "' is not among its reads()");
      }
      return (double[]) (uses.get(use).written() ? out[use] : in[use]);
    }

    @Override
    public double[] write(String field) {
      Integer use = indexes.get(field);
      if (use == null || !uses.get(use).written()) {
        throw new IllegalArgumentException("'" + field + "' is not among its writes()");
      }
      return (double[]) out[use];
    }
  }
}
