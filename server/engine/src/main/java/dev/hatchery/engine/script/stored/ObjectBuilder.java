package dev.hatchery.engine.script.stored;

import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.engine.value.ValueInternals;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Makes stored objects from keys in any order. Scripts make many objects with the same keys, so it
 * remembers how they sort, and those objects share one array of keys.
 */
final class ObjectBuilder {
  private static final int REMEMBERED = 16;

  private static final class Order {
    final String[] given;
    final String[] sorted;
    final int[] places;

    Order(String[] given) {
      this.given = given;
      sorted = given.clone();
      Arrays.sort(sorted);
      places = new int[given.length];
      Arrays.setAll(places, i -> Arrays.binarySearch(sorted, given[i]));
    }
  }

  private @Nullable Order @Nullable [] orders;

  /** An object of the first {@code count} keys, which are distinct, and their stored values. */
  JsonObject build(String[] keys, Object[] values, int count) {
    if (count == 0) {
      return JsonObject.EMPTY;
    }
    orders = orders != null ? orders : new Order[REMEMBERED];
    int bucket = (keys[0].hashCode() + count) & (REMEMBERED - 1);
    Order order = orders[bucket];
    if (order == null || !Arrays.equals(order.given, 0, order.given.length, keys, 0, count)) {
      order = new Order(Arrays.copyOf(keys, count));
      orders[bucket] = order;
    }
    Object[] placed = new Object[count];
    for (int i = 0; i < count; i++) {
      placed[order.places[i]] = values[i];
    }
    return ValueInternals.object(order.sorted, placed);
  }
}
