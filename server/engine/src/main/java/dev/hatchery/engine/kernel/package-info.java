/**
 * Internal: compiles a numeric system a second time, into a loop over columns. The loop never
 * fails: it leaves any entity that surprises it to the general tier, which alone decides errors.
 */
@NullMarked
package dev.hatchery.engine.kernel;

import org.jspecify.annotations.NullMarked;
