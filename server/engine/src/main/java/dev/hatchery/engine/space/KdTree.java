package dev.hatchery.engine.space;

import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Points halved along each axis in turn. Slower than a grid that suits, but whatever the layout and
 * the radius, a search visits no more than about the square root of the points outside its box (in
 * three dimensions, their power of 2/3). Immutable.
 */
final class KdTree {
  private static final int LEAF = 16;

  private final Points points;
  private final int axes;

  /** For each node and axis, the least and the greatest coordinate. Node n has 2n and 2n + 1. */
  private final double[] bounds;

  KdTree(Points source) {
    axes = source.axes;
    points =
        new Points(
            Arrays.copyOf(source.names, source.size),
            Arrays.copyOf(source.coordinates, axes * source.size),
            axes,
            source.size);
    int nodes = 2;
    for (int largest = source.size; largest > LEAF; largest -= largest / 2) {
      nodes *= 2;
    }
    bounds = new double[2 * axes * nodes];
    build(1, 0, source.size, 0);
  }

  private void build(int node, int from, int to, int turn) {
    for (int axis = 0; axis < axes; axis++) {
      double low = Double.POSITIVE_INFINITY;
      double high = Double.NEGATIVE_INFINITY;
      for (int i = from; i < to; i++) {
        double value = coordinate(i, axis);
        low = value < low ? value : low;
        high = value > high ? value : high;
      }
      bounds[2 * (axes * node + axis)] = low;
      bounds[2 * (axes * node + axis) + 1] = high;
    }
    if (to - from > LEAF) {
      int axis = turn;
      // Halving along an axis on which all are alike would tell nothing apart.
      for (int tried = 1; tried < axes && low(node, axis) == high(node, axis); tried++) {
        axis = (axis + 1) % axes;
      }
      int middle = (from + to) >>> 1;
      partition(from, to - 1, middle, axis);
      build(2 * node, from, middle, (axis + 1) % axes);
      build(2 * node + 1, middle, to, (axis + 1) % axes);
    }
  }

  /** Quickselect. Random pivots leave no layout that is slow, and no result depends on them. */
  private void partition(int first, int last, int middle, int axis) {
    int low = first;
    int high = last;
    while (low < high) {
      double pivot = coordinate(ThreadLocalRandom.current().nextInt(low, high + 1), axis);
      int left = low;
      int right = high;
      while (left <= right) {
        while (coordinate(left, axis) < pivot) {
          left++;
        }
        while (coordinate(right, axis) > pivot) {
          right--;
        }
        if (left <= right) {
          swap(left++, right--);
        }
      }
      low = right < middle ? left : low;
      high = middle < left ? right : high;
    }
  }

  private void swap(int a, int b) {
    int name = points.names[a];
    points.names[a] = points.names[b];
    points.names[b] = name;
    for (int axis = 0; axis < axes; axis++) {
      double value = coordinate(a, axis);
      points.coordinates[axes * a + axis] = coordinate(b, axis);
      points.coordinates[axes * b + axis] = value;
    }
  }

  private double coordinate(int index, int axis) {
    return points.coordinates[axes * index + axis];
  }

  private double low(int node, int axis) {
    return bounds[2 * (axes * node + axis)];
  }

  private double high(int node, int axis) {
    return bounds[2 * (axes * node + axis) + 1];
  }

  void search(Search search) {
    visit(search, 1, 0, points.size);
  }

  private void visit(Search search, int node, int from, int to) {
    for (int axis = 0; axis < axes; axis++) {
      if (search.misses(axis, low(node, axis), high(node, axis))) {
        return;
      }
    }
    if (to - from <= LEAF) {
      search.test(points, from, to);
    } else {
      int middle = (from + to) >>> 1;
      visit(search, 2 * node, from, middle);
      visit(search, 2 * node + 1, middle, to);
    }
  }
}
