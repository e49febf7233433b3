/**
 * Lua's values, states, budgets and errors, and the operations that compiled code calls.
 *
 * <p>A Lua value is null, a {@code Boolean}, a {@code Double}, a {@code String} with one byte in
 * each char, a {@code LuaTable}, a {@code HostTable}, a {@code LuaFunction} or {@code
 * JsonNull.VALUE}.
 */
@NullMarked
package dev.hatchery.lua.runtime;

import org.jspecify.annotations.NullMarked;
