package dev.hatchery.engine.model;

import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** All of a world's definitions. Systems keep the order first registered; the rest go by name. */
public final class Definitions {
  /** Each has an index, which hears of every change of tags. */
  private static final int MAX_REFERENCES = 64;

  public static final Definitions NONE = new Definitions(new EnumMap<>(Definition.Kind.class), 0);

  private final Map<Definition.Kind, Map<String, Definition>> byKind;
  private final long bytes;
  private final List<ComponentDef> references;

  private Definitions(Map<Definition.Kind, Map<String, Definition>> byKind, long bytes) {
    this.byKind = byKind;
    this.bytes = bytes;
    references = components().stream().filter(ComponentDef::isReference).toList();
    if (references.size() > MAX_REFERENCES) {
      throw new HatcheryException(
          ErrorCode.TOO_LARGE,
          "a world may have at most "
              + MAX_REFERENCES
              + " components of type 'entity' or 'entities'");
    }
  }

  /** Refuses two of one kind and name. */
  public static Definitions of(Collection<? extends Definition> all) {
    Map<Definition.Kind, Map<String, Definition>> byKind = new EnumMap<>(Definition.Kind.class);
    long bytes = 0;
    for (Definition definition : all) {
      if (byKind.computeIfAbsent(definition.kind(), NONE::copyOf).put(definition.name(), definition)
          != null) {
        throw HatcheryException.invalid(
            "there are two " + definition.kind().plural() + " named '" + definition.name() + "'");
      }
      bytes += definition.bytes();
    }
    return new Definitions(byKind, bytes);
  }

  /** A first estimate, which refuses too much script before any is compiled. */
  static long scriptBytes(@Nullable String script) {
    return script == null ? 512 : 16_384 + 8L * script.length();
  }

  public @Nullable Definition find(Definition.Kind kind, String name) {
    return named(kind).get(name);
  }

  /** The definition, or {@code not_found}. */
  public Definition get(Definition.Kind kind, String name) {
    Definition found = find(kind, Names.check(kind.singular(), name));
    if (found == null) {
      throw HatcheryException.notFound(kind.singular(), name, named(kind).keySet());
    }
    return found;
  }

  public List<Definition> all(Definition.Kind kind) {
    return List.copyOf(named(kind).values());
  }

  public List<SystemDef> systems() {
    return typed(Definition.Kind.SYSTEM, SystemDef.class);
  }

  public List<ComponentDef> components() {
    return typed(Definition.Kind.COMPONENT, ComponentDef.class);
  }

  /** The components of type {@code entity} or {@code entities}, by name. */
  public List<ComponentDef> references() {
    return references;
  }

  public List<TemplateDef> templates() {
    return typed(Definition.Kind.TEMPLATE, TemplateDef.class);
  }

  public List<ModuleDef> modules() {
    return typed(Definition.Kind.MODULE, ModuleDef.class);
  }

  public List<ViewDef> views() {
    return typed(Definition.Kind.VIEW, ViewDef.class);
  }

  public List<GridDef> grids() {
    return typed(Definition.Kind.GRID, GridDef.class);
  }

  /** The input of that name, if the event has one. */
  public @Nullable InputDef input(String event) {
    return (InputDef) find(Definition.Kind.INPUT, event);
  }

  /** With each grid's definition changed, and all else as it is. */
  public Definitions withGrids(UnaryOperator<GridDef> change) {
    if (named(Definition.Kind.GRID).isEmpty()) {
      return this;
    }
    return map(each -> each instanceof GridDef grid ? change.apply(grid) : each);
  }

  /** With that {@code onError} for the systems that state none. */
  public Definitions withDefault(SystemDef.OnError onError) {
    if (systems().stream().allMatch(system -> system.withDefault(onError).equals(system))) {
      return this;
    }
    return map(each -> each instanceof SystemDef system ? system.withDefault(onError) : each);
  }

  private Definitions map(UnaryOperator<Definition> change) {
    return of(
        byKind.values().stream().flatMap(named -> named.values().stream()).map(change).toList());
  }

  /** With the definition added, or in the place of the one of its name. */
  public Definitions with(Definition definition) {
    return changed(definition.kind(), definition.name(), definition);
  }

  public Definitions without(Definition.Kind kind, String name) {
    return changed(kind, name, null);
  }

  /** What they count toward a world's size. */
  public long bytes() {
    return bytes;
  }

  private Definitions changed(Definition.Kind kind, String name, @Nullable Definition definition) {
    Map<String, Definition> named = copyOf(kind);
    Definition old = definition == null ? named.remove(name) : named.put(name, definition);
    Map<Definition.Kind, Map<String, Definition>> all = new EnumMap<>(Definition.Kind.class);
    all.putAll(byKind);
    all.put(kind, named);
    return new Definitions(
        all,
        bytes + (definition == null ? 0 : definition.bytes()) - (old == null ? 0 : old.bytes()));
  }

  private Map<String, Definition> named(Definition.Kind kind) {
    return byKind.getOrDefault(kind, Map.of());
  }

  private Map<String, Definition> copyOf(Definition.Kind kind) {
    return kind == Definition.Kind.SYSTEM
        ? new LinkedHashMap<>(named(kind))
        : new TreeMap<>(named(kind));
  }

  private <T> List<T> typed(Definition.Kind kind, Class<T> type) {
    return named(kind).values().stream().map(type::cast).toList();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Definitions that
        && Arrays.stream(Definition.Kind.values())
            .allMatch(kind -> all(kind).equals(that.all(kind)));
  }

  @Override
  public int hashCode() {
    return Long.hashCode(bytes);
  }
}
