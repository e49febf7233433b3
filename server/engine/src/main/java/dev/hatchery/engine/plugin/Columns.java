package dev.hatchery.engine.plugin;

/**
 * A block of entities, as one array for each declared field. Only the first {@link #size} elements
 * count, and nothing here may be kept after the call.
 */
public interface Columns {
  int size();

  long id(int index);

  /** The values of one of the system's {@code reads}. The array must not be changed. */
  double[] read(String field);

  /** The values of one of the system's {@code writes}, to change in place. */
  double[] write(String field);
}
