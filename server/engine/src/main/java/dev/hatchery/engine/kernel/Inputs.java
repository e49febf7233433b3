package dev.hatchery.engine.kernel;

import dev.hatchery.engine.columns.ColumnLoop;
import dev.hatchery.engine.model.ComponentDef;
import dev.hatchery.engine.model.FieldType;
import dev.hatchery.engine.storage.ColumnKey;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The columns and resources that a kernel uses, in order of first use. */
final class Inputs {
  /** Each holds the entity's current cell while its iteration runs. */
  final Map<ColumnKey, Code.Register> columns = new LinkedHashMap<>();

  final Set<ColumnKey> written = new LinkedHashSet<>();
  final Map<ColumnKey, Code.Register> resources = new LinkedHashMap<>();
  final Code.Register dt = new Code.Register(-1);
  final Code.Register tick = new Code.Register(-1);
  boolean needsIds;
  boolean needsRandom;

  private final Map<String, ComponentDef> components;

  Inputs(Map<String, ComponentDef> components) {
    this.components = components;
  }

  List<ColumnLoop.Use> uses() {
    return columns.keySet().stream()
        .map(
            key -> {
              FieldType type = ColumnLoop.typeOf(key, components);
              return new ColumnLoop.Use(
                  key.interned(), written.contains(key), type, type == FieldType.FLOAT);
            })
        .toList();
  }

  Code.Register column(ColumnKey key) {
    return columns.computeIfAbsent(key, unused -> new Code.Register(-1));
  }

  Code.Register resource(ColumnKey key) {
    return resources.computeIfAbsent(key, unused -> new Code.Register(-1));
  }
}
