/** Every change to a world, as an immutable value that can be logged and applied again. */
@NullMarked
package dev.hatchery.engine.command;

import org.jspecify.annotations.NullMarked;
