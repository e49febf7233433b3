package dev.hatchery.engine.space;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.engine.cell.ColumnKey;
import dev.hatchery.engine.model.Settings;
import dev.hatchery.engine.storage.Rows;
import dev.hatchery.engine.storage.Selection;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.lua.value.LuaMath;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Which fields place an entity, and on which axes space wraps. Indexes hold <em>folded</em>
 * coordinates, from 0 up to the size, and every distance is taken between such. Immutable.
 */
public final class Geometry {
  final List<ColumnKey> keys;

  /** The same, where a list's calls would count. */
  private final ColumnKey[] byAxis;

  /** For x, y and z; 0 where the axis is open. */
  private final double[] sizes = new double[3];

  final boolean wraps;
  private final boolean nested;

  public Geometry(Settings settings) {
    keys = settings.position().stream().map(field -> ColumnKey.parse(field).interned()).toList();
    byAxis = keys.toArray(new ColumnKey[0]);
    List<Double> given = settings.wrap().sizes();
    for (int axis = 0; axis < Math.min(keys.size(), given.size()); axis++) {
      sizes[axis] = given.get(axis);
    }
    nested = keys.stream().anyMatch(key -> key.member() != null);
    wraps = sizes[0] + sizes[1] + sizes[2] > 0;
  }

  /** Two or three. */
  public int axes() {
    return byAxis.length;
  }

  /** Whether a coordinate lies inside a field's value. */
  public boolean isNested() {
    return nested;
  }

  /**
   * Reads a row's coordinates into an array as they are stored, and says whether it has them all.
   */
  public boolean read(Rows source, int row, double[] into) {
    return read(source, row, into, 0);
  }

  boolean read(Rows source, int row, double[] into, int offset) {
    for (int axis = 0; axis < byAxis.length; axis++) {
      ColumnKey key = byAxis[axis];
      double cell = key.member() == null ? source.plainCell(row, key.field()) : Cell.ABSENT;
      into[offset + axis] = Cell.isNumber(cell) ? cell : source.number(row, key);
      if (!Cell.isNumber(into[offset + axis])) {
        return false;
      }
    }
    return true;
  }

  /** The same, from an entity's data. */
  public boolean read(JsonObject data, double[] into) {
    for (int axis = 0; axis < keys.size(); axis++) {
      into[axis] = keys.get(axis).numberIn(data.get(keys.get(axis).field()));
    }
    return Arrays.stream(into).allMatch(Cell::isNumber);
  }

  public ColumnKey key(int axis) {
    return byAxis[axis];
  }

  /** The size of an axis that wraps, or else infinity. */
  public double period(int axis) {
    return sizes[axis] > 0 ? sizes[axis] : Double.POSITIVE_INFINITY;
  }

  double size(int axis) {
    return sizes[axis];
  }

  /** Brings a coordinate into the world, on an axis that wraps. */
  public double fold(int axis, double coordinate) {
    double size = sizes[axis];
    if (size == 0 || (coordinate >= 0 && coordinate < size)) {
      return coordinate;
    }
    double rest = LuaMath.fmod(coordinate, size);
    // A tiny negative rest rounds up to the size itself.
    return rest >= 0 ? rest : rest + size < size ? rest + size : 0;
  }

  /** Folds that many points, whose coordinates follow one another. */
  void fold(double[] coordinates, int points) {
    int axes = keys.size();
    for (int axis = 0; wraps && axis < axes; axis++) {
      for (int i = axis; i < axes * points; i += axes) {
        coordinates[i] = fold(axis, coordinates[i]);
      }
    }
  }

  /**
   * The shortest way from one coordinate to another. Half way round, it is the one that crosses no
   * edge.
   */
  public double offset(int axis, double from, double to) {
    double size = sizes[axis];
    if (size == 0) {
      return to - from;
    }
    return shortest(fold(axis, to) - fold(axis, from), size);
  }

  /** The shortest way, given the direct one between folded coordinates and their axis's period. */
  public static double shortest(double direct, double period) {
    return Math.abs(direct) > period / 2 ? direct - Math.copySign(period, direct) : direct;
  }

  /** The top-level fields that hold the coordinates. */
  public Set<String> fields() {
    return keys.stream().map(ColumnKey::field).collect(Collectors.toSet());
  }

  /** A coordinate, moved by whole sizes so that the way to it from a folded one is the shortest. */
  public double nearestImage(int axis, double from, double to) {
    double size = sizes[axis];
    double folded = fold(axis, to);
    double direct = folded - from;
    return direct > size / 2 ? folded - size : direct < -size / 2 ? folded + size : folded;
  }

  /** Whether a position's x, y and z are at most {@code radius} from a point's. */
  public boolean isWithin(double[] position, double[] point, double radius) {
    double scale = Search.scaleFor(radius);
    double dx = offset(0, point[0], position[0]) * scale;
    double dy = offset(1, point[1], position[1]) * scale;
    double dz = offset(2, point[2], position[2]) * scale;
    return dx * dx + dy * dy + dz * dz <= (radius * scale) * (radius * scale);
  }

  /**
   * Finds the matches of a selection within a radius by testing each, which is quicker than any
   * index if they are few.
   */
  public void searchAmong(Rows source, Selection few, double[] point, double radius, Found found) {
    found.size = 0;
    double[] position = new double[3];
    for (int row = few.next(0); row != Rows.NONE && row < source.end(); row = few.next(row + 1)) {
      if (read(source, row, position) && isWithin(position, point, radius)) {
        found.reserve(1)[found.size] = row;
        found.size++;
      }
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Geometry geometry
            && keys.equals(geometry.keys)
            && Arrays.equals(sizes, geometry.sizes));
  }

  @Override
  public int hashCode() {
    return 31 * keys.hashCode() + Arrays.hashCode(sizes);
  }
}
