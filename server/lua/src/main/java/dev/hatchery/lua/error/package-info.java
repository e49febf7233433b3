/**
 * How Lua code fails: the base of its exceptions, tracebacks, the sites that they name, and the
 * wording of errors about operands. An exception belongs to the thread that runs its state; the
 * rest is immutable. It may call {@code syntax} and {@code cost}.
 */
@NullMarked
package dev.hatchery.lua.error;

import org.jspecify.annotations.NullMarked;
