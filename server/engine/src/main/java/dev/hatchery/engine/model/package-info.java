/**
 * The vocabulary of a world, as immutable values. Each checks itself when it is made, and throws
 * {@code HatcheryException} with a message for the user.
 */
@NullMarked
package dev.hatchery.engine.model;

import org.jspecify.annotations.NullMarked;
