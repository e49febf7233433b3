package dev.hatchery.engine.columns;

import dev.hatchery.engine.cell.ColumnKey;
import dev.hatchery.engine.model.FieldType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Code that reads and writes only its own entity's cells: a kernel, or a native system. */
public interface ColumnLoop {
  /** What a run returns to give up on the whole pass. */
  int ABORT = -1;

  /**
   * A column that the loop uses.
   *
   * @param type the component's type for it, or null
   * @param asFloats whether the loop takes it as a {@code float[]}, with NaN for absent, and not as
   *     cells
   */
  record Use(ColumnKey key, boolean written, @Nullable FieldType type, boolean asFloats) {}

  /** In the order of {@link Frame#in} and {@link Frame#out}. */
  List<Use> uses();

  /** Its likeliest path under those {@link Frame#uniforms}, if that can be vectorised. */
  default @Nullable Sweep sweep(double[] uniforms) {
    return null;
  }

  /** Whether it reads {@link Frame#ids}. */
  boolean needsIds();

  /** Whether it can only run over a whole block from index 0, and not over parts of one. */
  boolean needsWholeBlocks();

  /**
   * Runs for the indexes in a range, setting each one's cell in every written column.
   *
   * @return {@code to}; or the first index that it leaves for its caller, having set nothing for
   *     it; or {@link #ABORT}
   */
  int runRange(Frame frame, int from, int to);

  /** The same for the indexes that {@link Frame#slots} holds in that range. */
  int runSlots(Frame frame, int from, int to);
}
