package dev.hatchery.engine.grid;

import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.model.FieldType;
import dev.hatchery.engine.model.GridDef;
import org.jspecify.annotations.Nullable;

/** All that is fixed about a grid. Its cells are numbered row by row, from 0. */
public record GridShape(int width, int height, FieldType type, boolean wraps) {
  /** The number of no cell. */
  public static final int OUTSIDE = -1;

  /** Refuses a size that no grid can have. */
  public static GridShape of(double width, double height, FieldType type, boolean wraps) {
    if (!(width >= 1 && height >= 1 && width == Math.rint(width) && height == Math.rint(height))) {
      throw HatcheryException.invalid("a grid's 'size' must be two whole numbers, 1 or more");
    }
    if (width * height > GridDef.MAX_CELLS) {
      throw new HatcheryException(
          ErrorCode.TOO_LARGE, "a grid may have at most " + GridDef.MAX_CELLS + " cells");
    }
    return new GridShape((int) width, (int) height, type, wraps);
  }

  public int size() {
    return width * height;
  }

  public boolean isBool() {
    return type == FieldType.BOOL;
  }

  public int bytesPerCell() {
    return switch (type) {
      case BOOL, BYTE -> Byte.BYTES;
      case WORD -> Short.BYTES;
      case DWORD, INT, FLOAT -> Integer.BYTES;
      default -> Double.BYTES;
    };
  }

  /** The cell that covers a point, or {@link #OUTSIDE}. */
  public int indexOf(double x, double y) {
    int column = (int) x;
    int row = (int) y;
    if (x >= 0 && y >= 0 && column < width && row < height) {
      return row * width + column;
    }
    return wraps && Double.isFinite(x) && Double.isFinite(y)
        ? wrapped(y, height) * width + wrapped(x, width)
        : OUTSIDE;
  }

  /** The same for a whole point that is not within the grid's sides. */
  public int indexBeyondEdge(int x, int y) {
    return wraps ? Math.floorMod(y, height) * width + Math.floorMod(x, width) : OUTSIDE;
  }

  private static int wrapped(double coordinate, int length) {
    double whole = Math.floor(coordinate);
    // The remainder of doubles is exact at any size, but slow.
    return Math.floorMod(
        Math.abs(whole) < Integer.MAX_VALUE ? (int) whole : (int) (whole % length), length);
  }

  /** A value as a cell would hold it, or NaN if none can. */
  public double fit(@Nullable Object value) {
    if (isBool()) {
      return value instanceof Boolean truth ? (truth ? 1 : 0) : Double.NaN;
    }
    return value instanceof Double number ? type.fit(number.doubleValue()) : Double.NaN;
  }

  /** What a cell stands for. */
  public Object value(double cell) {
    return isBool() ? (Object) (cell != 0) : (Object) cell;
  }

  /** Its size, for messages. */
  public String dimensions() {
    return width + " by " + height;
  }
}
