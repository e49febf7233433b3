package dev.hatchery.engine.model;

import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.value.Values;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** An entity's group labels: whole numbers ascending, then strings ascending. */
public record Groups(List<Object> labels) {
  public static final Groups NONE = new Groups(List.of());

  /** Takes strings and numbers in any order. */
  public Groups {
    labels = labels.stream().map(Groups::label).sorted(Groups::compare).distinct().toList();
  }

  private static Object label(Object plain) {
    Object value = Values.of(plain);
    if (value instanceof String
        || (value instanceof Double number
            && number == Math.rint(number)
            && Math.abs(number) <= Values.MAX_EXACT)) {
      return value;
    }
    throw HatcheryException.invalid(
        "a group is a string or a whole number, not " + Values.describe(value));
  }

  private static int compare(Object a, Object b) {
    if (a instanceof Double x) {
      return b instanceof Double y ? x.compareTo(y) : -1;
    }
    return b instanceof String y ? ((String) a).compareTo(y) : 1;
  }

  public boolean isEmpty() {
    return labels.isEmpty();
  }

  public boolean containsAny(Groups others) {
    return labels.stream().anyMatch(others::contains);
  }

  private boolean contains(Object label) {
    return Collections.binarySearch(labels, label, Groups::compare) >= 0;
  }

  public Groups plus(Groups others) {
    return new Groups(Stream.concat(labels.stream(), others.labels.stream()).toList());
  }

  public Groups minus(Groups others) {
    return new Groups(labels.stream().filter(label -> !others.contains(label)).toList());
  }

  /** What these labels count toward a world's size. */
  public long bytes() {
    return isEmpty() ? 0 : 48 + labels.stream().mapToLong(label -> 20 + Values.bytes(label)).sum();
  }
}
