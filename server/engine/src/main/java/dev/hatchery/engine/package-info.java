/**
 * The engine's face: a {@code World} that applies commands, and {@code Snapshot}s of it. With the
 * {@code command}, {@code model}, {@code value}, {@code error}, {@code json} and {@code plugin}
 * packages, this is the API for embedding. The other packages are internal.
 */
@NullMarked
package dev.hatchery.engine;

import org.jspecify.annotations.NullMarked;
