/**
 * Operations that compiled code, the libraries and hosts call, but the runtime does not: checking
 * arguments, concatenation, the generic {@code for} and table constructors. They run on the thread
 * of the state that they are given. It may call {@code runtime} and what lies below.
 */
@NullMarked
package dev.hatchery.lua.operation;

import org.jspecify.annotations.NullMarked;
