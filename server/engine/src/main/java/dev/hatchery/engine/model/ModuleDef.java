package dev.hatchery.engine.model;

/** A Lua chunk that scripts can {@code require}. */
public record ModuleDef(String name, String script) implements Definition {
  public ModuleDef {
    name = Names.check("module", name);
  }

  @Override
  public Kind kind() {
    return Kind.MODULE;
  }

  @Override
  public long bytes() {
    return Definitions.scriptBytes(script);
  }
}
