/** Runs the Hatchery image in tests. */
@NullMarked
package dev.hatchery.testcontainers;

import org.jspecify.annotations.NullMarked;
