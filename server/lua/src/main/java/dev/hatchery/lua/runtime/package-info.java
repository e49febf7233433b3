/**
 * Lua's tables, functions and states, with their metering and undo, and the operations on them that
 * call each other: indexing, arithmetic and calls. One thread at a time uses a state and its
 * values. It may call {@code error}, {@code value}, {@code syntax} and {@code cost}.
 *
 * <p>A Lua value is null, a {@code Boolean}, a {@code Double}, a {@code String} with one byte in
 * each char, a {@code LuaTable}, a {@code HostTable}, a {@code LuaFunction} or {@code
 * JsonNull.VALUE}.
 */
@NullMarked
package dev.hatchery.lua.runtime;

import org.jspecify.annotations.NullMarked;
