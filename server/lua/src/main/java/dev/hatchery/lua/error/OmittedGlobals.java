package dev.hatchery.lua.error;

import java.util.Map;

/** The parts of stock Lua that scripts do not get, and what to use instead. */
public final class OmittedGlobals {
  private static final String USE_MODULES = "put the code in a module and require it";
  private static final String USE_ENV = "declare a local _ENV";
  private static final Map<String, String> ADVICE =
      Map.ofEntries(
          Map.entry("io", "use print, and keep data in entities and resources"),
          Map.entry("os", "use world.tick and dt for time"),
          Map.entry("coroutine", "keep progress in a field, or emit an event with 'after'"),
          Map.entry("debug", "errors already carry a traceback"),
          Map.entry("collectgarbage", "memory is reclaimed by itself"),
          Map.entry("package", USE_MODULES),
          Map.entry("module", USE_MODULES),
          Map.entry("load", USE_MODULES),
          Map.entry("loadstring", USE_MODULES),
          Map.entry("loadfile", USE_MODULES),
          Map.entry("dofile", USE_MODULES),
          Map.entry("setfenv", USE_ENV),
          Map.entry("getfenv", USE_ENV));

  private OmittedGlobals() {}

  public static boolean contains(String name) {
    return ADVICE.containsKey(name);
  }

  public static String explain(String name) {
    return "Hatchery leaves out '" + name + "'; " + ADVICE.get(name);
  }
}
