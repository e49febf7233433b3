package dev.hatchery.benchmarks.layout;

import it.unimi.dsi.fastutil.doubles.DoubleArrayList;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.BitSet;

/** Columns for each archetype, beside the query's id order. Retagging moves an entity's data. */
final class ColumnsByArchetype implements Layout {
  private static final class Table {
    final IntArrayList ids = new IntArrayList();
    final DoubleArrayList position = new DoubleArrayList();
    final DoubleArrayList velocity = new DoubleArrayList();
  }

  private final Table[] tables;
  private final int[] archetypeOf;
  private final int[] rowOf;
  private final BitSet matches = new BitSet();

  /** While one table has all the matches and no row has moved, its order is that of the ids. */
  private boolean rowsAreInIdOrder;

  ColumnsByArchetype(int[] archetypes, int kinds) {
    tables = new Table[kinds];
    Arrays.setAll(tables, i -> new Table());
    archetypeOf = new int[archetypes.length];
    rowOf = new int[archetypes.length];
    for (int id = 0; id < archetypes.length; id++) {
      append(id, archetypes[id], 0, 1);
    }
    rowsAreInIdOrder = Arrays.stream(archetypes).filter(Layout::matches).distinct().count() == 1;
  }

  @Override
  public void moveInOrder(double dt) {
    if (rowsAreInIdOrder) {
      moveInAnyOrder(dt);
      return;
    }
    for (int id = matches.nextSetBit(0); id >= 0; id = matches.nextSetBit(id + 1)) {
      Table table = tables[archetypeOf[id]];
      table.position.elements()[rowOf[id]] += table.velocity.elements()[rowOf[id]] * dt;
    }
  }

  @Override
  public void moveInAnyOrder(double dt) {
    for (int archetype = 0; archetype < tables.length; archetype += 2) {
      double[] position = tables[archetype].position.elements();
      double[] velocity = tables[archetype].velocity.elements();
      for (int row = 0, rows = tables[archetype].ids.size(); row < rows; row++) {
        position[row] += velocity[row] * dt;
      }
    }
  }

  @Override
  public double position(int id) {
    return tables[archetypeOf[id]].position.getDouble(rowOf[id]);
  }

  @Override
  public void retag(int id, int archetype) {
    rowsAreInIdOrder = false;
    Table old = tables[archetypeOf[id]];
    int row = rowOf[id];
    int last = old.ids.size() - 1;
    rowOf[old.ids.getInt(last)] = row;
    old.ids.set(row, old.ids.getInt(last));
    double position = old.position.set(row, old.position.getDouble(last));
    double velocity = old.velocity.set(row, old.velocity.getDouble(last));
    old.ids.size(last);
    old.position.size(last);
    old.velocity.size(last);
    append(id, archetype, position, velocity);
  }

  private void append(int id, int archetype, double position, double velocity) {
    Table table = tables[archetype];
    archetypeOf[id] = archetype;
    rowOf[id] = table.ids.size();
    table.ids.add(id);
    table.position.add(position);
    table.velocity.add(velocity);
    matches.set(id, Layout.matches(archetype));
  }
}
