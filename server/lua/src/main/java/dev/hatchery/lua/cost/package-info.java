/**
 * What Lua's work and memory are charged as, and budgets of them. It depends on no other package.
 */
@NullMarked
package dev.hatchery.lua.cost;

import org.jspecify.annotations.NullMarked;
