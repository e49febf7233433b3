package dev.hatchery.lua.syntax;

import java.util.List;

/**
 * A function, or the main function of a chunk.
 *
 * <p>Steps are charged in three places, whatever branches are taken: {@code weight} on entry, a
 * loop's weight each time its body is entered, and {@link Jump#weight} at a {@code goto}. Code that
 * only handles numbers and booleans, reads named fields of tables without metatables, writes those
 * of host tables, and calls Lua functions and {@code math} is charged nothing else.
 *
 * @param name what tracebacks call it
 * @param upvalues the variables of enclosing functions that it, or a function inside it, uses
 * @param weight the steps charged on entry
 * @param size the weight of its whole body, loops included and nested functions not
 */
public record FunctionNode(
    String name,
    List<Variable> parameters,
    boolean vararg,
    List<Stat> body,
    List<Variable> upvalues,
    int weight,
    int size,
    int line) {}
