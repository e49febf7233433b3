/**
 * Internal: how a value lies in a column's cell, and how columns are named. Nothing here changes.
 */
@NullMarked
package dev.hatchery.engine.cell;

import org.jspecify.annotations.NullMarked;
