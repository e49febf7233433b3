/**
 * Strict reading and exact writing of the engine's types, as JSON or any format that Jackson
 * streams.
 */
@NullMarked
package dev.hatchery.engine.json;

import org.jspecify.annotations.NullMarked;
