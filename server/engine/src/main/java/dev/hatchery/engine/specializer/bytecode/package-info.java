/**
 * Writes and defines the class of a specialized system: its instructions, locals, constants and
 * counts of steps and bytes. The class lives in this package, so all else that it calls must be
 * public. Only the world's writer runs it. It may call {@code site}, {@code script} and what lies
 * below, but not the specializer.
 */
@NullMarked
package dev.hatchery.engine.specializer.bytecode;

import org.jspecify.annotations.NullMarked;
