/**
 * Lua values as the specializer knows them while it compiles: constants, JVM locals, rows and paths
 * into stored values. It converts between those forms, joins them where branches meet, and keeps
 * what passes have learnt of them. It compiles no syntax. Only the world's writer runs it. It may
 * call {@code bytecode}, {@code speculation}, {@code site} and what lies below.
 */
@NullMarked
package dev.hatchery.engine.specializer.operand;

import org.jspecify.annotations.NullMarked;
