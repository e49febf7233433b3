/**
 * Internal: the {@code world} table, and entities and their fields as scripts see them. Steps are
 * charged by what a script asks for, never by how it is laid out or cached. Reading a field, or
 * replacing a number or boolean in one, is free here, so a kernel can count its steps from the
 * syntax alone.
 */
@NullMarked
package dev.hatchery.engine.script;

import org.jspecify.annotations.NullMarked;
