/** Sandboxed Lua 5.2, compiled to JVM bytecode. Start at {@code Lua}. */
@NullMarked
package dev.hatchery.lua;

import org.jspecify.annotations.NullMarked;
