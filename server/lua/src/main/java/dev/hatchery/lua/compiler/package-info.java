/**
 * Compiles a syntax tree to JVM classes, one for each function. A function is first lowered to a
 * flat list of small operations; if those would make too large a method for the JIT, they are cut
 * into segments, each a class of its own.
 */
@NullMarked
package dev.hatchery.lua.compiler;

import org.jspecify.annotations.NullMarked;
