/** Bare models of the two ways to store entities so that loops go by id, to compare them. */
@NullMarked
package dev.hatchery.benchmarks.layout;

import org.jspecify.annotations.NullMarked;
