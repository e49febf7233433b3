/**
 * Four standard agent-based models, as Hatchery worlds and in plain Java. The sizes are those known
 * as "large" in comparisons of agent-based frameworks.
 */
@NullMarked
package dev.hatchery.benchmarks.models;

import org.jspecify.annotations.NullMarked;
