package dev.hatchery.engine.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The order of a world's systems: {@code startup}, the world's stages, then {@code manual}. */
public record Schedule(List<Stage> stages) {
  /** A stage's systems in order, in groups that run together. */
  public record Stage(String name, List<Group> groups) {}

  /**
   * Systems whose reads and writes do not conflict.
   *
   * @param reason why the first of them cannot join the group before; null for a stage's first
   *     group
   */
  public record Group(List<String> systems, @Nullable String reason) {}
}
