/**
 * What specialized code takes for granted, and what runs have shown about that. {@code Feedback} is
 * shared between worlds and is thread-safe; the rest belongs to one world's writer. It may call Lua
 * and the packages below the specializer.
 */
@NullMarked
package dev.hatchery.engine.specializer.speculation;

import org.jspecify.annotations.NullMarked;
