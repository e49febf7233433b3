/** Internal: where entities are, and which are near a point. */
@NullMarked
package dev.hatchery.engine.space;

import org.jspecify.annotations.NullMarked;
