package dev.hatchery.engine.columns;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.engine.grid.Grids;

/**
 * What a loop works on: one block's arrays. A thread makes one for its share of a job, and
 * generated code uses the fields. Being new, it takes each block's arrays without the collector's
 * barrier.
 */
public final class Frame {
  private static final double[] NO_CELLS = {};

  /** Bounds the time between two chances for other worlds to run. */
  private static final long MAX_STEPS_PER_CALL = 100_000_000;

  final Scratch scratch = Scratch.ofThisThread();

  /** For each {@link ColumnLoop.Use}, a {@code double[]} of cells or a {@code float[]}. */
  public Object[] in = {};

  public Object[] out = in;

  /** Ids are exact as doubles, and vector instructions take them so. */
  public double[] ids = scratch.ids;

  public final int[] slots = scratch.slots;

  /** For pairs, the index that goes with each of {@link #slots}. */
  public final int[] partners = scratch.partners;

  /** What a {@link Sweep} leaves for each index. */
  public final double[] doubts = scratch.doubts;

  /** For a sweep's own use: a {@code double[]} for each draw, and each value that it hands on. */
  public Object[] spills = in;

  /** For a loop's own use: a count that starts at 0 in each block. */
  public int misses;

  /** The values that are the same for every entity; the first is {@code dt}. */
  public double[] uniforms = NO_CELLS;

  public Grids grids = Grids.NONE;

  public long randomKey;

  /** The steps of the entities done, apart from the system's own weight for each. */
  public long steps;

  /** The steps of the entities left over, which will be taken again. */
  public long wastedSteps;

  /** The steps after which one call of the loop gives up. */
  public long stepLimit;

  /** Only keeps the JIT from dropping the reads of {@link Block#prefetch}. */
  double prefetched;

  Frame() {}

  void begin(int columns, double[] runUniforms, long runKey, long runSteps) {
    uniforms = runUniforms;
    randomKey = runKey;
    stepLimit = Math.min(runSteps, MAX_STEPS_PER_CALL);
    if (in.length < columns) {
      in = new Object[columns];
      out = new Object[columns];
      scratch.reserveColumns(columns);
    }
    ids = scratch.ids;
    steps = 0;
    wastedSteps = 0;
    misses = 0;
  }

  /** Gives the loop those cells to read, and a scratch array to write. */
  void bindCells(int column, double[] cells, int size, boolean asFloats) {
    if (!asFloats) {
      in[column] = cells;
      out[column] = scratch.out(column);
      return;
    }
    float[] floats = scratch.floatsIn(column);
    for (int i = 0; i < size; i++) {
      floats[i] = (float) cells[i];
    }
    in[column] = floats;
    out[column] = scratch.floatsOut(column);
  }

  boolean writesScratch(int column) {
    return out[column] == scratch.out(column);
  }

  static double cell(Object array, int index) {
    return array instanceof double[] cells ? cells[index] : Cell.ofFloat(((float[]) array)[index]);
  }
}
