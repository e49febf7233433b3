package dev.hatchery.engine.kernel;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.columns.ColumnLoop;
import dev.hatchery.engine.model.ComponentDef;
import dev.hatchery.engine.model.FieldType;
import dev.hatchery.engine.storage.ColumnKey;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The fields and resources that a kernel uses, in order of first use. */
final class Inputs {
  /** Each holds the entity's current cell while its iteration runs. */
  final Map<Field, KernelBody.Register> fields = new LinkedHashMap<>();

  final Set<Field> written = new LinkedHashSet<>();
  final Map<ColumnKey, KernelBody.Register> resources = new LinkedHashMap<>();
  final KernelBody.Register dt = new KernelBody.Register(-1);
  final KernelBody.Register tick = new KernelBody.Register(-1);

  /** How many entities each call takes. */
  final int sides;

  boolean needsIds;
  boolean needsRandom;
  private final Map<String, ComponentDef> components;
  private final Map<ColumnKey, Integer> useIndexes = new LinkedHashMap<>();

  Inputs(Map<String, ComponentDef> components, int sides) {
    this.components = components;
    this.sides = sides;
  }

  List<ColumnLoop.Use> uses() {
    return useIndexes.keySet().stream()
        .map(
            key ->
                new ColumnLoop.Use(
                    key.interned(),
                    written.stream().anyMatch(field -> field.key().equals(key)),
                    key.typeIn(components),
                    takesAsFloats(key)))
        .toList();
  }

  /** Pairs work on gathered cells, whatever their columns hold. */
  boolean takesAsFloats(ColumnKey key) {
    return sides == 1 && key.typeIn(components) == FieldType.FLOAT;
  }

  /** The index in {@link #uses} of the field's column. */
  int useOf(Field field) {
    return requireNonNull(useIndexes.get(field.key()));
  }

  /** In the order of {@link Kernel#uniforms}. */
  List<KernelBody.Register> uniforms() {
    return Stream.concat(Stream.of(dt, tick), resources.values().stream()).toList();
  }

  KernelBody.Register field(Field field) {
    useIndexes.putIfAbsent(field.key(), useIndexes.size());
    return fields.computeIfAbsent(field, unused -> new KernelBody.Register(-1));
  }

  KernelBody.Register resource(ColumnKey key) {
    return resources.computeIfAbsent(key, unused -> new KernelBody.Register(-1));
  }
}
