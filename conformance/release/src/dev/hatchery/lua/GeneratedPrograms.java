package dev.hatchery.lua;

import java.util.ArrayList;
import java.util.List;

/** Programs from the generators of the Lua module's tests. */
public final class GeneratedPrograms {
  private GeneratedPrograms() {}

  public static List<String> all() {
    List<String> programs = new ArrayList<>();
    for (int seed = 0; seed < 60; seed++) {
      programs.add(ProgramGenerator.program(seed));
    }
    for (int seed = 0; seed < 3; seed++) {
      CallGenerator calls = new CallGenerator(seed);
      programs.add(calls.program(calls::patternCall));
      programs.add(calls.program(calls::formatCall));
      programs.add(calls.program(calls::otherCall));
    }
    return programs;
  }
}
