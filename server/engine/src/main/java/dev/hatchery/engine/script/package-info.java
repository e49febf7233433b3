/**
 * Internal: the {@code world} table, entities and stored values as scripts see them. Steps are
 * charged by what a script asks for, never by how it is laid out or cached, and nothing that the
 * kernel tier can do is charged here at all.
 */
@NullMarked
package dev.hatchery.engine.script;

import org.jspecify.annotations.NullMarked;
