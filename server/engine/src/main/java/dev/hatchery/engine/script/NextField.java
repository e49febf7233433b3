package dev.hatchery.engine.script;

import dev.hatchery.engine.storage.Page;
import dev.hatchery.engine.storage.Rows;
import dev.hatchery.engine.value.JsonObject;
import org.jspecify.annotations.Nullable;

/**
 * One step through an entity's fields in order of name, found without building or sorting them.
 *
 * @param name null at the end
 * @param fields how many the entity has
 */
record NextField(@Nullable String name, int fields) {
  /** The first member after that name, or after none. */
  static NextField in(JsonObject data, @Nullable String after) {
    int index = after == null ? -1 : data.indexOf(after);
    int next = index < 0 ? ~index : index + 1;
    return new NextField(next < data.size() ? data.key(next) : null, data.size());
  }

  /** The same among a row's fields. */
  static NextField in(Rows rows, int row, @Nullable String after) {
    Page page = rows.page(row >> Page.BITS);
    NextField inOverflow = in(page.overflow(row & Page.MASK), after);
    String least = inOverflow.name;
    int count = inOverflow.fields;
    for (int i = 0; i < page.columnCount(); i++) {
      String field = page.fieldAt(i, row & Page.MASK);
      if (field != null) {
        count++;
        if ((after == null || field.compareTo(after) > 0)
            && (least == null || field.compareTo(least) < 0)) {
          least = field;
        }
      }
    }
    return new NextField(least, count);
  }
}
