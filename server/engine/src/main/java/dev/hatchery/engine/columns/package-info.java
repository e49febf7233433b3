/**
 * Internal: runs a loop over columns, block by block and on several threads, without changing the
 * store, and then installs what it wrote.
 */
@NullMarked
package dev.hatchery.engine.columns;

import org.jspecify.annotations.NullMarked;
