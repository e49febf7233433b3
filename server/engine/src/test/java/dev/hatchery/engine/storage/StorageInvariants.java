package dev.hatchery.engine.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.engine.cell.ColumnKey;
import dev.hatchery.engine.cell.Shape;
import dev.hatchery.engine.model.Entity;
import dev.hatchery.engine.model.Names;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** What must hold of any rows between transactions. */
public final class StorageInvariants {
  private StorageInvariants() {}

  public static void check(Rows rows) {
    long lastId = 0;
    long bytes = 0;
    int live = 0;
    EntityStore afresh = new EntityStore();
    for (int index = 0; index < rows.pageCount; index++) {
      Page page = rows.page(index);
      require(
          page.size() > 0 && page.size() <= Page.SIZE && page.firstId == page.id(0),
          "a page's bounds");
      int liveInPage = 0;
      for (int slot = 0; slot < page.size(); slot++) {
        int row = (index << Page.BITS) + slot;
        require(page.id(slot) > lastId, "ids ascend");
        lastId = page.id(slot);
        require(rows.rowOf(lastId) == (rows.isLive(row) ? row : Rows.NONE), "an id finds its row");
        if (rows.isLive(row)) {
          require(rows.archetypes[rows.archetype(row)] != null, "a live row has an archetype");
          Entity entity = rows.entity(row);
          bytes += entity.bytes();
          afresh.fill(afresh.append(entity.id(), entity.tags()), entity.data(), Map.of());
          liveInPage++;
        }
      }
      require(page.archetypes.live() == liveInPage, "a page's live count");
      live += liveInPage;
      checkColumns(page);
    }
    assertThat(rows.liveCount()).isEqualTo(live);
    assertThat(rows.bytes()).isEqualTo(bytes);
    assertThat(rows.overhead()).as("the overhead, counted afresh").isEqualTo(afresh.overhead());
    assertThat(rows.deadBytes)
        .as("deleted rows are reclaimed")
        .isLessThanOrEqualTo(bytes / 4 + 8192);
  }

  public static long columnCount(Rows rows) {
    return columns(rows).count();
  }

  public static long columnBytes(Rows rows) {
    return columns(rows).mapToLong(Column::bytes).sum();
  }

  private static Stream<Column> columns(Rows rows) {
    return Arrays.stream(rows.pages, 0, rows.pageCount)
        .flatMap(page -> Arrays.stream(page.table()))
        .filter(Objects::nonNull);
  }

  private static void checkColumns(Page page) {
    for (Column column : page.table()) {
      if (column == null) {
        continue;
      }
      require(column.equals(page.column(column.key)), "a key finds its column");
      for (int slot = 0; slot < Math.min(Page.SIZE, page.size() + 16); slot++) {
        double cell = column.cell(slot);
        if (Cell.isAbsent(cell)) {
          continue;
        }
        require(slot < page.size(), "no cells past the last row");
        require(
            Cell.isReference(cell) == (column.reference(slot) != null),
            "references match their cells");
        require(
            Cell.isReference(cell)
                || Cell.isBoolean(cell)
                || (Double.isFinite(cell) && !Cell.same(cell, -0.0)),
            "only storable numbers");
        if (column.key.member() == null) {
          require(page.overflow(slot).get(column.key.field()) == null, "a field is in one place");
        } else if (!Names.isId(column.key.field())) {
          String path = column.key.member();
          int cut = path.lastIndexOf(ColumnKey.SEPARATOR);
          Column parent = page.column(column.key.field(), cut < 0 ? null : path.substring(0, cut));
          require(
              parent.reference(slot) instanceof Shape shape
                  && path.equals(shape.pathOf(path.substring(cut + 1))),
              "a member has its object");
        }
      }
    }
  }

  private static void require(boolean holds, String invariant) {
    if (!holds) {
      throw new AssertionError("broken: " + invariant);
    }
  }
}
