/**
 * Stored JSON as immutable Java: null, {@code Boolean}, {@code Double}, {@code String}, {@code
 * JsonArray} and {@code JsonObject}.
 */
@NullMarked
package dev.hatchery.engine.value;

import org.jspecify.annotations.NullMarked;
