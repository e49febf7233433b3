/**
 * Whole ticks of the engine, beside hand-written loops, other ECS libraries and other Lua runtimes.
 */
@NullMarked
package dev.hatchery.benchmarks.engine;

import org.jspecify.annotations.NullMarked;
