package dev.hatchery.engine.columns;

import dev.hatchery.engine.storage.Page;
import java.util.Arrays;

/**
 * What a loop works on: one block's arrays. Each thread has its own, and generated code uses the
 * fields.
 */
public final class Frame {
  private static final ThreadLocal<Frame> OWN = ThreadLocal.withInitial(Frame::new);
  private static final double[] NO_CELLS = {};

  public double[][] in = {};
  public double[][] out = {};
  public final long[] ids = new long[Page.SIZE];
  public final int[] slots = new int[Page.SIZE];

  /** The values that are the same for every entity; the first is {@code dt}. */
  public double[] uniforms = NO_CELLS;

  public long randomKey;

  /** The steps of the entities done, apart from the system's own weight for each. */
  public long steps;

  /** The steps of the entities left over, which will be taken again. */
  public long wastedSteps;

  /** The steps after which one call of the loop gives up. */
  public long stepLimit;

  private double[][] scratch = {};

  private Frame() {}

  static Frame ofThisThread() {
    return OWN.get();
  }

  void begin(int columns) {
    if (in.length < columns) {
      in = new double[columns][];
      out = new double[columns][];
      scratch = new double[2 * columns][Page.SIZE];
    }
    steps = 0;
    wastedSteps = 0;
  }

  /** Lets go of a world's arrays, which a thread must not keep alive. */
  void end() {
    Arrays.fill(in, NO_CELLS);
    Arrays.fill(out, NO_CELLS);
  }

  double[] scratchIn(int column) {
    return scratch[2 * column];
  }

  double[] scratchOut(int column) {
    return scratch[2 * column + 1];
  }
}
