package dev.hatchery.engine.model;

/** A bound on one world. All are counted, never timed, so they give the same outcome anywhere. */
public enum Limit {
  STEPS_PER_RUN("stepsPerRun", 500_000_000, "script steps in one run of a system, eval or filter"),
  STEPS_PER_TICK("stepsPerTick", 1_000_000_000, "script steps in one tick"),
  CALL_DEPTH("callDepth", 10_000, "nested Lua calls"),
  BYTES_PER_CALL("bytesPerCall", 256L << 20, "bytes allocated by one call of a script"),
  BYTES_PER_RUN("bytesPerRun", 256L << 20, "bytes kept from call to call by one run"),
  WORLD_BYTES("worldBytes", 4L << 30, "bytes of entities, resources, events and definitions"),
  ENTITIES("entities", 20_000_000, "entities"),
  TAGS_PER_ENTITY("tagsPerEntity", 4096, "tags on one entity"),
  FIELDS_PER_ENTITY("fieldsPerEntity", 4096, "top-level fields on one entity"),
  VALUE_DEPTH("valueDepth", 64, "levels of nesting in a stored value");

  private final String key;
  private final long standard;
  private final String counts;

  Limit(String key, long standard, String counts) {
    this.key = key;
    this.standard = standard;
    this.counts = counts;
  }

  /** Its member of a world document's {@code limits}. */
  public String key() {
    return key;
  }

  /** Its default where the heap is no constraint. */
  public long standard() {
    return standard;
  }

  /** What it counts, as a plural phrase. */
  public String counts() {
    return counts;
  }
}
