/** Bounded load runs against a real server on loopback: what durability and many worlds cost. */
@NullMarked
package dev.hatchery.benchmarks.hosting;

import org.jspecify.annotations.NullMarked;
