package dev.hatchery.engine.grid;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What cells held before they were set in place under a savepoint. For writes that are scattered
 * over a grid, that is far less work than a copy of each chunk. Owned by the writer.
 */
public final class CellUndoLog {
  /** Sets a cell of one version of the grid with that number back to what it was. */
  public interface Undo {
    void put(int number, GridCells version, int index, double old);
  }

  /** It has room for a cell for so many bytes of grids, and then takes a fifth as much as they. */
  private static final int GRID_BYTES_PER_CELL = 64;

  private static final int MAX_CELLS = 1 << 16;

  /**
   * It keeps alive the versions that it names, and each may share nothing with the present one. So
   * together they may be only this many times the size of the grids.
   */
  private static final int MAX_COPIES = 2;

  /** The cells from {@code first} up to the next stretch's are of one version. */
  private record Stretch(int first, int number, GridCells version) {}

  private final List<Stretch> stretches = new ArrayList<>();
  private final IntArrayList savepoints = new IntArrayList();

  /** Those named since the outermost savepoint began, and their size. */
  private final Set<GridCells> versions =
      Collections.newSetFromMap(new IdentityHashMap<>(MAX_COPIES));

  private long versionBytes;
  private @Nullable GridCells latest;
  private int[] indexes = {};
  private double[] cells = {};
  private int size;

  public void begin() {
    savepoints.push(size);
  }

  public void release() {
    savepoints.popInt();
    forgetIfAllClosed();
  }

  private void forgetIfAllClosed() {
    if (savepoints.isEmpty()) {
      size = 0;
      stretches.clear();
      versions.clear();
      versionBytes = 0;
      latest = null;
    }
  }

  /** Undoes the innermost savepoint's cells, the latest first, and closes it. */
  public void rollBack(Undo undo) {
    for (int kept = savepoints.popInt(); size > kept; ) {
      Stretch stretch = stretches.get(stretches.size() - 1);
      size--;
      undo.put(stretch.number, stretch.version, indexes[size], cells[size]);
      if (size == stretch.first) {
        stretches.remove(stretches.size() - 1);
      }
    }
    latest = null;
    forgetIfAllClosed();
  }

  /** Notes a cell that is about to be set in one of those grids, or says that it has no room. */
  @SuppressWarnings("ReferenceEquality") // Versions are told apart by identity.
  public boolean add(Grids grids, int number, int index, double old) {
    if (size == indexes.length && !grow(grids)) {
      return false;
    }
    GridCells version = grids.at(number);
    return (version == latest || beginStretch(grids, number)) && extend(version, index, old);
  }

  /** The same if the last cell was of that version too and the log need not grow; else false. */
  @SuppressWarnings("ReferenceEquality") // Versions are told apart by identity.
  public boolean extend(GridCells version, int index, double old) {
    if (version != latest || size == indexes.length) {
      return false;
    }
    indexes[size] = index;
    cells[size++] = old;
    return true;
  }

  private boolean beginStretch(Grids grids, int number) {
    GridCells version = grids.at(number);
    if (!versions.contains(version)) {
      long bytes = versionBytes + GridCells.bytes(version.shape());
      if (bytes > MAX_COPIES * grids.bytes()) {
        return false;
      }
      versions.add(version);
      versionBytes = bytes;
    }
    latest = version;
    stretches.add(new Stretch(size, number, version));
    return true;
  }

  private boolean grow(Grids grids) {
    int room =
        (int) Math.min(Math.min(4L * size + 16, MAX_CELLS), grids.bytes() / GRID_BYTES_PER_CELL);
    if (room > size) {
      indexes = Arrays.copyOf(indexes, room);
      cells = Arrays.copyOf(cells, room);
    }
    return room > size;
  }
}
