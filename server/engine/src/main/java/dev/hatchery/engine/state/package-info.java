/**
 * Internal: all of one world's state, and the rules that every change to it keeps, whoever makes
 * it.
 */
@NullMarked
package dev.hatchery.engine.state;

import org.jspecify.annotations.NullMarked;
