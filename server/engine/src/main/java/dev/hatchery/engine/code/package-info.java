/**
 * Internal: compiles scripts, caches their code and the classes that the fast tiers generate, and
 * translates between Lua's failures and the engine's. All worlds share the caches, and any thread
 * may use them. It may call {@code model}, {@code error} and Lua.
 */
@NullMarked
package dev.hatchery.engine.code;

import org.jspecify.annotations.NullMarked;
