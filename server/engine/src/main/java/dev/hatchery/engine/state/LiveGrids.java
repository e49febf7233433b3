package dev.hatchery.engine.state;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.grid.CellUndoLog;
import dev.hatchery.engine.grid.GridCells;
import dev.hatchery.engine.grid.GridContents;
import dev.hatchery.engine.grid.GridShape;
import dev.hatchery.engine.grid.Grids;
import dev.hatchery.engine.grid.ValueCounts;
import dev.hatchery.engine.model.Definition;
import dev.hatchery.engine.model.Definitions;
import dev.hatchery.engine.model.GridDef;
import dev.hatchery.engine.value.Cells;
import dev.hatchery.engine.value.JsonObject;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Changes a world's grids. A version is written in place until a snapshot comes to share it, or
 * until the log that undoes such writes is full. Owned by the writer.
 */
public final class LiveGrids {
  private final WorldState state;
  private final CellUndoLog undoLog = new CellUndoLog();

  /** What owns the versions that may be written in place; null until the next write. */
  private @Nullable Object owner;

  /** Whether a savepoint may have one of those versions, so that writes must be logged. */
  private boolean logs;

  /** Whether grids have been given other numbers since the outermost savepoint began. */
  private boolean renumbered;

  /** By their numbers. */
  private final List<LiveGrid> live = new ArrayList<>();

  LiveGrids(WorldState state) {
    this.state = state;
    follow();
  }

  public Grids all() {
    return state.properties().grids();
  }

  /** Good until grids are declared again, or that is undone. */
  public LiveGrid at(int number) {
    return live.get(number);
  }

  /** Says that the present versions are shared from now on. No logged write may be undone then. */
  void share() {
    owner = null;
  }

  void begin() {
    renumbered &= state.depth() > 0;
    logs = true;
    undoLog.begin();
  }

  void release() {
    undoLog.release();
  }

  void rollBack() {
    follow();
    undoLog.rollBack(this::putBack);
    // Counts may still refer to a later version, which has some of the present ones' chunks.
    share();
  }

  private void putBack(int number, GridCells version, int index, double old) {
    ValueCounts counted = renumbered ? null : live.get(number).counts;
    if (counted != null) {
      counted.follow(version);
      counted.changed(version, version, index, version.at(index), old);
    }
    version.set(index, old);
  }

  /** Readies a cell of a grid's present version to be set, and gives the version to set it in. */
  GridCells beginWrite(int number, GridCells present, int index, double old) {
    if (!present.isOwnedBy(owner)) {
      return copy(number);
    }
    if (logs && !undoLog.extend(present, index, old) && !undoLog.add(all(), number, index, old)) {
      share();
      return copy(number);
    }
    return present;
  }

  /** Puts a version that may be written in the place of the present one. */
  private GridCells copy(int number) {
    if (owner == null) {
      owner = new Object();
      logs = false;
    }
    GridCells copy = all().at(number).copyFor(owner);
    replace(number, copy);
    return copy;
  }

  void replace(int number, GridCells version) {
    state.properties().setGrids(all().with(number, version));
    live.get(number).cells = version;
  }

  /** Takes up the versions that the world's properties now have. */
  private void follow() {
    Grids all = all();
    int count = all.names().size();
    while (live.size() > count) {
      live.remove(live.size() - 1);
    }
    for (int number = 0; number < count; number++) {
      if (number == live.size()) {
        live.add(new LiveGrid(this, number, all.at(number)));
      }
      LiveGrid grid = live.get(number);
      grid.cells = all.at(number);
      grid.counts = renumbered ? null : grid.counts;
    }
  }

  /** Writes a rectangle. */
  public void write(String name, Cells.Patch patch) {
    LiveGrid grid = at(all().numberOf(name));
    GridShape shape = grid.cells.shape();
    Cells cells = patch.cells();
    GridContents.checkInside(shape, patch.x(), patch.y(), cells.width(), cells.height());
    for (int y = patch.y(); y < patch.y() + cells.height(); y++) {
      for (int x = patch.x(); x < patch.x() + cells.width(); x++) {
        Object value = cells.get(x - patch.x(), y - patch.y());
        grid.set(
            y * shape.width() + x, GridContents.fit(value, x, y, shape, ErrorCode.TYPE_MISMATCH));
      }
    }
  }

  /**
   * Has the grids that are defined, with the contents of those that the world's definitions still
   * name. Sizes are read from the resources given.
   *
   * @param exported whether given cells are a world's own, and so tell the size that a resource had
   */
  public void declare(List<GridDef> definitions, JsonObject resources, boolean exported) {
    Definitions before = state.properties().definitions();
    Map<GridDef, GridShape> shapes = new LinkedHashMap<>();
    for (GridDef grid : definitions) {
      GridCells old = all().get(grid.name());
      Cells sized = old != null ? old : exported ? grid.cells() : null;
      GridDef was =
          before.find(Definition.Kind.GRID, grid.name()) instanceof GridDef found ? found : grid;
      shapes.put(
          grid,
          about(
              grid,
              () ->
                  sized == null
                      ? GridContents.shape(grid, resources)
                      : GridContents.shape(grid, resources, was, sized.width(), sized.height())));
    }
    install(
        shapes,
        (grid, shape) -> {
          GridCells old = all().get(grid.name());
          return old == null
              ? GridContents.first(grid, shape)
              : GridContents.kept(old, grid, shape);
        });
  }

  /**
   * Reads again the sizes that come from resources. A grid that is resized starts from its default,
   * and the scripts must then be loaded again.
   */
  public void resize() {
    Map<GridDef, GridShape> shapes = new LinkedHashMap<>();
    for (GridDef grid : state.properties().definitions().grids()) {
      shapes.put(grid, about(grid, () -> GridContents.shape(grid, state.properties().resources())));
    }
    install(
        shapes,
        (grid, shape) -> {
          GridCells old = requireNonNull(all().get(grid.name()));
          return old.shape().equals(shape) ? old : GridContents.blank(grid, shape);
        });
  }

  private void install(
      Map<GridDef, GridShape> shapes, BiFunction<GridDef, GridShape, GridCells> contents) {
    long bytes = shapes.values().stream().mapToLong(GridCells::bytes).sum();
    if (bytes > all().bytes()) {
      state.limiter().checkSize(state.bytes() - all().bytes() + bytes, state.store());
    }
    share();
    SortedMap<String, GridCells> grids = new TreeMap<>();
    shapes.forEach(
        (grid, shape) -> grids.put(grid.name(), about(grid, () -> contents.apply(grid, shape))));
    renumbered = true;
    state.properties().setGrids(Grids.of(grids));
    follow();
  }

  private static <T> T about(GridDef grid, Supplier<T> work) {
    try {
      return work.get();
    } catch (HatcheryException e) {
      throw e.with(
          problem -> problem.as(problem.code(), "grid '" + grid.name() + "': " + problem.detail()));
    }
  }
}
