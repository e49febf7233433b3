package dev.hatchery.engine.storage;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.engine.cell.ColumnKey;
import dev.hatchery.engine.cell.Shape;
import dev.hatchery.engine.model.Names;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.engine.value.ValuePaths;
import org.jspecify.annotations.Nullable;

/**
 * Reads the number that a path such as {@code pos.x} reaches in each of many rows, however it is
 * stored, and without putting a spread object together. As in {@link ValuePaths}, an exact name
 * wins, then the longest. For one thread, while the rows do not change.
 */
public final class NumberPath {
  private final Rows rows;
  private final String path;
  private final int dots;
  private final boolean isId;
  private final ColumnKey key;

  // The page last read. Its column has the last word on any row with a cell there.
  private int pageIndex = Rows.NONE;
  private @Nullable Column column;
  private boolean onlyInColumn;

  public NumberPath(Rows rows, String path) {
    this.rows = rows;
    this.path = path;
    dots = (int) path.chars().filter(character -> character == '.').count();
    isId = Names.isId(path);
    key = ColumnKey.parse(path);
  }

  public int dots() {
    return dots;
  }

  /** The row's number, or NaN. */
  public double in(int row) {
    if (isId) {
      return (double) rows.id(row);
    }
    if (row >> Page.BITS != pageIndex) {
      enter(row >> Page.BITS);
    }
    double cell = column == null ? Cell.ABSENT : column.cell(row & Page.MASK);
    if (onlyInColumn || !Cell.isAbsent(cell)) {
      return cell;
    }
    Object value = rows.peek(row, path);
    for (int dot = path.lastIndexOf('.');
        value == null && dot >= 0;
        dot = path.lastIndexOf('.', dot - 1)) {
      String field = path.substring(0, dot);
      value = inside(row, field, rows.peek(row, field), path.substring(dot + 1));
    }
    return value instanceof Double number ? number : Cell.ABSENT;
  }

  private void enter(int index) {
    Page page = rows.page(index);
    pageIndex = index;
    // Columns under the name "id" hold what is no field.
    boolean usable =
        !page.overflows()
            && !Names.isId(key.field())
            && (dots == 0 || (dots == 1 && page.column(path, null) == null));
    column = usable ? page.column(key) : null;
    onlyInColumn = usable && dots == 0;
  }

  /** What the rest of the path reaches in a value that may be a stand-in. */
  private @Nullable Object inside(int row, String field, @Nullable Object holder, String rest) {
    if (!(holder instanceof Shape shape)) {
      return holder instanceof JsonObject object ? ValuePaths.get(object, rest) : null;
    }
    Object value = member(row, field, shape, rest);
    for (int dot = rest.lastIndexOf('.');
        value == null && dot >= 0;
        dot = rest.lastIndexOf('.', dot - 1)) {
      value =
          inside(
              row,
              field,
              member(row, field, shape, rest.substring(0, dot)),
              rest.substring(dot + 1));
    }
    return value;
  }

  private @Nullable Object member(int row, String field, Shape shape, String name) {
    String member = shape.pathOf(name);
    return member == null
        ? null
        : requireNonNull(rows.page(row >> Page.BITS).column(field, member)).value(row & Page.MASK);
  }
}
