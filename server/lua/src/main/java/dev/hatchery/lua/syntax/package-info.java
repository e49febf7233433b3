/** Reads Lua source into a resolved syntax tree that carries its own step weights. */
@NullMarked
package dev.hatchery.lua.syntax;

import org.jspecify.annotations.NullMarked;
