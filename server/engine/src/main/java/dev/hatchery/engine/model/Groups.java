package dev.hatchery.engine.model;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.value.JsonArray;
import dev.hatchery.engine.value.ValueEditor;
import dev.hatchery.engine.value.Values;
import java.util.AbstractList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import java.util.stream.Stream;

/** An entity's group labels: whole numbers ascending, then strings ascending. */
public record Groups(List<Object> labels) {
  public static final Groups NONE = new Groups(List.of());

  /** Takes strings and numbers in any order. */
  public Groups {
    if (!(labels instanceof SortedLabels)) {
      labels = SortedLabels.of(labels.stream().map(Groups::label));
    }
  }

  private static Object label(Object plain) {
    Object value = Values.of(plain);
    if (value instanceof String
        || (value instanceof Double number && Values.isExactWhole(number))) {
      return value;
    }
    throw HatcheryException.invalid(
        "a group is a string or a whole number, not " + Values.describe(value));
  }

  private SortedLabels sorted() {
    return (SortedLabels) labels;
  }

  public boolean isEmpty() {
    return labels.isEmpty();
  }

  public boolean containsAny(Groups others) {
    if (labels.size() > others.labels.size()) {
      return others.containsAny(this);
    }
    for (int i = 0; i < labels.size(); i++) {
      if (others.sorted().placeOf(labels.get(i)) >= 0) {
        return true;
      }
    }
    return false;
  }

  public Groups plus(Groups others) {
    return isEmpty() ? others : new Groups(sorted().changed(others.labels, true));
  }

  public Groups minus(Groups others) {
    return isEmpty() ? this : new Groups(sorted().changed(others.labels, false));
  }

  /** What these labels count toward a world's size. */
  public long bytes() {
    return isEmpty() ? 0 : 48 + 20L * labels.size() + sorted().textBytes;
  }

  /**
   * The list of labels. It is a stored array, so adding a label to many copies only a few of them.
   */
  private static final class SortedLabels extends AbstractList<Object> implements RandomAccess {
    private final JsonArray items;

    /** The sum of the labels' {@link Values#bytes}. */
    final long textBytes;

    private SortedLabels(JsonArray items, long textBytes) {
      this.items = items;
      this.textBytes = textBytes;
    }

    /** Takes checked labels in any order. */
    static SortedLabels of(Stream<Object> labels) {
      List<Object> sorted = labels.sorted(SortedLabels::compare).distinct().toList();
      return new SortedLabels(JsonArray.of(sorted), sorted.stream().mapToLong(Values::bytes).sum());
    }

    private static int compare(Object a, Object b) {
      if (a instanceof Double x) {
        return b instanceof Double y ? x.compareTo(y) : -1;
      }
      return b instanceof String y ? ((String) a).compareTo(y) : 1;
    }

    /** The label's index, or as {@link Collections#binarySearch} says where it would go. */
    int placeOf(Object label) {
      return Collections.binarySearch(this, label, SortedLabels::compare);
    }

    /** With other sorted labels added or removed. */
    SortedLabels changed(List<Object> labels, boolean adds) {
      ValueEditor editor = new ValueEditor(items, false) {};
      long bytes = textBytes;
      // From the last, so that no change moves a place that is yet to be used.
      for (int i = labels.size() - 1; i >= 0; i--) {
        Object label = labels.get(i);
        int place = placeOf(label);
        if (adds && place < 0) {
          editor.insert(~place, null, label);
          bytes += Values.bytes(label);
        } else if (!adds && place >= 0) {
          editor.remove(place);
          bytes -= Values.bytes(label);
        }
      }
      return editor.size() == size() ? this : new SortedLabels((JsonArray) editor.build(), bytes);
    }

    @Override
    public Object get(int index) {
      return requireNonNull(items.get(Objects.checkIndex(index, size())));
    }

    @Override
    public int size() {
      return items.size();
    }
  }
}
