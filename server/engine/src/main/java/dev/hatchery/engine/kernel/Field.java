package dev.hatchery.engine.kernel;

import dev.hatchery.engine.cell.ColumnKey;

/**
 * One cell that a kernel's call works on.
 *
 * @param side 0 for the entity that it is called on, and 1 for the second of a pair
 */
record Field(int side, ColumnKey key) {}
