package dev.hatchery.engine.model;

import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.engine.value.Values;

/** Tags and data that an entity can start as a copy of. */
public record TemplateDef(String name, Tags tags, JsonObject data) implements Definition {
  public TemplateDef {
    name = Names.check("template", name);
    data = JsonObject.EMPTY.merge(data);
    data.keys().forEach(Names::field);
  }

  @Override
  public Kind kind() {
    return Kind.TEMPLATE;
  }

  @Override
  public long bytes() {
    return 512 + tags.bytes() + Values.bytes(data);
  }
}
