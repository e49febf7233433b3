package dev.hatchery.lua.runtime;

import dev.hatchery.lua.error.DebugInfo;
import dev.hatchery.lua.error.ErrorSite;
import dev.hatchery.lua.syntax.FunctionNode;
import java.util.List;
import java.util.function.Function;

/**
 * What is known of a compiled function before it runs.
 *
 * @param factories gives the factory for each function of the chunk
 */
public record Prototype(
    String chunkName,
    FunctionNode tree,
    List<ErrorSite> sites,
    Function<FunctionNode, ClosureFactory> factories)
    implements DebugInfo {}
