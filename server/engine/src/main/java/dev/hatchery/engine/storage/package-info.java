/**
 * Internal: entities as rows in id order, in pages of columns, with undo and cheap frozen copies.
 */
@NullMarked
package dev.hatchery.engine.storage;

import org.jspecify.annotations.NullMarked;
