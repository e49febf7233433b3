package dev.hatchery.engine.model;

import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A sorted set of tag names. */
public final class Tags implements Iterable<String>, Comparable<Tags> {
  public static final Tags NONE = new Tags(new String[0]);

  private final String[] names;
  private final int hash;
  private final long bytes;

  private Tags(String[] sorted) {
    names = sorted;
    hash = Arrays.hashCode(sorted);
    long total = 0;
    for (String name : sorted) {
      total += 4 + name.length();
    }
    bytes = total;
  }

  /** The tags in a list separated by commas or spaces. */
  public static Tags parse(String list) {
    return of(Names.split(list));
  }

  public static Tags of(Collection<String> names) {
    return sorted(names.stream().map(Names::tag));
  }

  static Tags ofChecked(String name) {
    return new Tags(new String[] {name});
  }

  private static Tags sorted(Stream<String> names) {
    return new Tags(names.sorted().distinct().toArray(String[]::new));
  }

  public int size() {
    return names.length;
  }

  public boolean isEmpty() {
    return names.length == 0;
  }

  public List<String> names() {
    return Collections.unmodifiableList(Arrays.asList(names));
  }

  /** What these tags count toward a world's size, on each entity that has them. */
  public long bytes() {
    return bytes;
  }

  public boolean contains(String name) {
    return Arrays.binarySearch(names, name) >= 0;
  }

  public boolean containsAll(Tags others) {
    for (String name : others.names) {
      if (!contains(name)) {
        return false;
      }
    }
    return true;
  }

  public boolean containsAny(Tags others) {
    for (String name : others.names) {
      if (contains(name)) {
        return true;
      }
    }
    return false;
  }

  public Tags plus(Tags others) {
    if (isEmpty()) {
      return others;
    }
    return containsAll(others)
        ? this
        : sorted(Stream.concat(Arrays.stream(names), Arrays.stream(others.names)));
  }

  public Tags minus(Tags others) {
    return containsAny(others) ? only(name -> !others.contains(name)) : this;
  }

  /** The tags that pass the test. */
  public Tags only(Predicate<String> keep) {
    return new Tags(Arrays.stream(names).filter(keep).toArray(String[]::new));
  }

  @Override
  public Iterator<String> iterator() {
    return names().iterator();
  }

  @Override
  public int compareTo(Tags other) {
    return Arrays.compare(names, other.names);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Tags tags && hash == tags.hash && Arrays.equals(names, tags.names));
  }

  @Override
  public int hashCode() {
    return hash;
  }

  @Override
  public String toString() {
    return String.join(",", names);
  }
}
