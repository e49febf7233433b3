/**
 * Compiles a loaded system a second time, by partial evaluation of its syntax tree. What its top
 * level built is constant, calls of constant functions go in line, tables that do not escape become
 * JVM locals, entities are rows, and stored values are read where they lie. Whatever is left calls
 * the general tier's runtime, so nearly any script can be compiled.
 *
 * <p>The code has no error paths. An error, or a wrong {@link
 * dev.hatchery.engine.specializer.speculation.Guess}, undoes the run, and the general tier does it
 * again. A run that is kept has the general tier's results and steps, and has counted at least its
 * bytes and depth.
 *
 * <p>Only the world's writer runs it. It may call its subpackages, {@code site}, {@code script} and
 * what lies below.
 */
@NullMarked
package dev.hatchery.engine.specializer;

import org.jspecify.annotations.NullMarked;
