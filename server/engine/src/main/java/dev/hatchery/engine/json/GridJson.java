package dev.hatchery.engine.json;

import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.grid.CellsBuilder;
import dev.hatchery.engine.grid.GridCells;
import dev.hatchery.engine.model.FieldType;
import dev.hatchery.engine.model.GridDef;
import dev.hatchery.engine.value.Amount;
import dev.hatchery.engine.value.Cells;
import dev.hatchery.engine.value.Values;
import it.unimi.dsi.fastutil.ints.IntIterators;
import java.util.List;
import java.util.Map;

/** Grids, and their cells as arrays of rows. */
public final class GridJson {
  static final Member<Cells> CELLS = new Member<>("cells", GridJson::readCells);
  static final Member<Integer> X = coordinate("x");
  static final Member<Integer> Y = coordinate("y");

  private static final Member<List<Amount>> SIZE =
      new Member<>("size", in -> in.list(AmountJson::read));
  private static final Member<FieldType> TYPE =
      new Member<>("type", in -> FieldType.parse(in.string()));
  private static final Member<Object> DEFAULT = Member.value("default");
  private static final Member<Boolean> WRAP = Member.bool("wrap");

  private GridJson() {}

  /** Reads an array of equally long rows, of numbers or of booleans. */
  private static Cells readCells(JsonInput in) {
    CellsBuilder cells = new CellsBuilder(in::hold);
    in.enterArray();
    while (in.nextUnheldItem()) {
      in.enterArray();
      while (in.nextUnheldItem()) {
        if (in.isBoolean()) {
          cells.add(in.bool());
        } else if (in.isNumber()) {
          cells.add(in.number());
        } else {
          throw new HatcheryException(
              ErrorCode.TYPE_MISMATCH,
              "a cell must be a number or a boolean, not " + Values.describe(in.value()));
        }
      }
      cells.endRow();
    }
    return cells.build();
  }

  public static void writeCells(JsonOutput out, Cells cells) {
    if (cells instanceof GridCells grid) {
      double[] run = new double[Math.min(grid.width(), GridCells.CHUNK)];
      out.array(upTo(grid.height()), (rows, y) -> writeRow(rows, grid, y, run));
      return;
    }
    out.array(
        upTo(cells.height()),
        (rows, y) -> rows.array(upTo(cells.width()), (row, x) -> row.value(cells.get(x, y))));
  }

  /** The same for a row of a whole grid, with no object for each cell. */
  private static void writeRow(JsonOutput out, GridCells grid, int y, double[] run) {
    out.array(
        upTo((grid.width() + run.length - 1) / run.length),
        (row, part) -> {
          int count = Math.min(run.length, grid.width() - part * run.length);
          grid.read(y * grid.width() + part * run.length, count, run, 0);
          row.cells(run, count, grid.shape().isBool());
        });
  }

  private static Iterable<Integer> upTo(int count) {
    return () -> IntIterators.fromTo(0, count);
  }

  /** Reads {@code {x, y, cells}}, which starts at 0, 0 unless it says otherwise. */
  public static Cells.Patch readPatch(JsonInput in) {
    return patch(in.object(X, Y, CELLS));
  }

  static Cells.Patch patch(Members members) {
    return new Cells.Patch(members.get(X, 0), members.get(Y, 0), members.require(CELLS));
  }

  /** Writes {@code x}, {@code y} and {@code cells}. */
  public static JsonOutput writeMembers(JsonOutput out, Cells.Patch patch) {
    return out.put("x", patch.x())
        .put("y", patch.y())
        .put("cells", patch.cells(), GridJson::writeCells);
  }

  /** Writes an object with an array of rectangles for each grid. */
  public static void writePatches(JsonOutput out, Map<String, List<Cells.Patch>> grids) {
    out.begin();
    grids.forEach(
        (name, patches) ->
            out.putArray(name, patches, (item, patch) -> writeMembers(item.begin(), patch).end()));
    out.end();
  }

  static GridDef read(String name, JsonInput in) {
    Members members = in.object(SIZE, TYPE, DEFAULT, WRAP, CELLS, Member.FILE);
    Cells cells = members.get(CELLS);
    List<Amount> size =
        cells == null
            ? members.require(SIZE)
            : members.get(
                SIZE, List.of(new Amount.Fixed(cells.width()), new Amount.Fixed(cells.height())));
    if (size.size() != 2) {
      throw HatcheryException.invalid("'size' must be a width and a height, such as [100, 50]");
    }
    GridDef.Builder grid = GridDef.builder(name, size.get(0), size.get(1));
    members.ifPresent(TYPE, grid::type);
    members.ifPresent(DEFAULT, grid::defaultValue);
    members.ifPresent(WRAP, grid::wrap);
    members.ifPresent(CELLS, grid::cells);
    return grid.build();
  }

  static void writeMembers(JsonOutput out, GridDef grid) {
    out.putArray("size", List.of(grid.width(), grid.height()), AmountJson::write)
        .put("type", grid.type().word())
        .put("default", grid.defaultValue())
        .put("wrap", grid.wrap())
        .put("cells", grid.cells(), GridJson::writeCells);
  }

  private static Member<Integer> coordinate(String name) {
    return new Member<>(
        name,
        in -> {
          long number = in.natural();
          if (number >= GridDef.MAX_CELLS) {
            throw HatcheryException.invalid("'" + name + "' is outside any grid");
          }
          return (int) number;
        });
  }
}
