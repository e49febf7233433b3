package dev.hatchery.lua.error;

import dev.hatchery.lua.syntax.FunctionNode;
import java.util.List;

/**
 * Where a compiled function and its sites are in the source. Compiled code tracks only the index of
 * the site that it is at; an error looks up the rest as it passes.
 */
public interface DebugInfo {
  String chunkName();

  FunctionNode tree();

  List<ErrorSite> sites();
}
