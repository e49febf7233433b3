package dev.hatchery.lua.syntax;

/** Where a {@code goto} leads. The parser fills it in; it never changes once that has returned. */
public final class Jump {
  private int labelId;
  private int weight;

  Jump() {}

  /** The {@link Stat.Label#id} of the destination. */
  public int labelId() {
    return labelId;
  }

  /** The steps charged each time it is taken: zero forwards, and positive backwards. */
  public int weight() {
    return weight;
  }

  void resolve(int labelId, int weight) {
    this.labelId = labelId;
    this.weight = weight;
  }
}
