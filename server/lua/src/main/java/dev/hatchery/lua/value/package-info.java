/**
 * Pure functions on Lua's numbers and strings, which give the same bits on every machine, and
 * JSON's null.
 */
@NullMarked
package dev.hatchery.lua.value;

import org.jspecify.annotations.NullMarked;
