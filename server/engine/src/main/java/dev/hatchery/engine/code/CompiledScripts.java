package dev.hatchery.engine.code;

import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.model.ComponentDef;
import dev.hatchery.engine.model.Definition;
import dev.hatchery.engine.model.Definitions;
import dev.hatchery.engine.model.ModuleDef;
import dev.hatchery.engine.model.SystemDef;
import dev.hatchery.lua.Lua;
import dev.hatchery.lua.profile.LineProfile;
import dev.hatchery.lua.runtime.Chunk;
import java.lang.ref.WeakReference;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The compiled form of every script in a set of definitions. Thread-safe, and shared by copies of a
 * world.
 */
public final class CompiledScripts {
  public static final CompiledScripts EMPTY = new CompiledScripts(Map.of());

  /** Starts the name of a module's chunk. No system's name has a space. */
  private static final String MODULE_PREFIX = "module ";

  /** Follows a component's name in the key of its {@code migrate}. No name has a space. */
  private static final String MIGRATE_SUFFIX = " migrate";

  private record Key(Definition.Kind kind, String name) {}

  private record Compiled(String source, Chunk chunk) {}

  private record Derived(Object from, Object value) {}

  private final Map<Key, Compiled> chunks;

  /** By a system's name. */
  private final Map<String, Derived> derived = new ConcurrentHashMap<>();

  /** Weak, since no world's size counts it. */
  private final AtomicReference<@Nullable WeakReference<Object>> spare = new AtomicReference<>();

  private CompiledScripts(Map<Key, Compiled> chunks) {
    this.chunks = chunks;
  }

  /** The scripts of those definitions. It compiles only what these lack. */
  public CompiledScripts recompile(Definitions definitions, Runnable pacer) {
    Map<Key, Compiled> next = new HashMap<>();
    for (ModuleDef module : definitions.modules()) {
      add(
          next,
          module,
          module.name(),
          module.script(),
          source -> ScriptCompiler.module(source, MODULE_PREFIX + module.name(), pacer));
    }
    for (ComponentDef component : definitions.components()) {
      add(
          next,
          component,
          component.name(),
          component.init(),
          source -> ScriptCompiler.function(source, "init of " + component.name(), pacer));
      add(
          next,
          component,
          component.name() + MIGRATE_SUFFIX,
          component.migrate(),
          source -> ScriptCompiler.function(source, "migrate of " + component.name(), pacer));
    }
    for (SystemDef system : definitions.systems()) {
      add(
          next,
          system,
          system.name(),
          system.script(),
          source -> ScriptCompiler.function(source, system.name(), pacer));
    }
    return next.equals(chunks) ? this : new CompiledScripts(next);
  }

  /**
   * What is made from these scripts for a system, which copies of a world then need not make again.
   * Only the latest is kept.
   *
   * @param from all else that it depends on
   */
  public <T> T derive(String system, Object from, Class<T> type, Supplier<T> maker) {
    Derived known = derived.get(system);
    if (known == null || !known.from.equals(from)) {
      known = new Derived(from, maker.get());
      derived.put(system, known);
    }
    return type.cast(known.value);
  }

  /** Leaves what was loaded from these scripts for one copy of a world to take. */
  public void leaveSpare(Object loaded) {
    spare.set(new WeakReference<>(loaded));
  }

  /** What was last left, if it is still there. No other caller gets it. */
  public <T> @Nullable T takeSpare(Class<T> type) {
    WeakReference<Object> left = spare.getAndSet(null);
    return left == null ? null : type.cast(left.get());
  }

  /** The same scripts, with systems and modules that report their lines to a profile. */
  public CompiledScripts forProfile(LineProfile profile, Runnable pacer) {
    Map<Key, Compiled> next = new HashMap<>(chunks);
    next.replaceAll(
        (key, plain) ->
            key.kind == Definition.Kind.COMPONENT
                ? plain
                : new Compiled(
                    plain.source,
                    Lua.compileForProfile(
                        plain.source,
                        plain.chunk.name(),
                        key.kind == Definition.Kind.SYSTEM,
                        profile,
                        pacer)));
    return new CompiledScripts(next);
  }

  /** The module whose chunk has that name, or null if it is no module's. */
  public static @Nullable String moduleOf(String chunkName) {
    return chunkName.startsWith(MODULE_PREFIX) ? chunkName.substring(MODULE_PREFIX.length()) : null;
  }

  private void add(
      Map<Key, Compiled> next,
      Definition definition,
      String name,
      @Nullable String source,
      Function<String, Chunk> compiler) {
    if (source == null) {
      return;
    }
    Key key = new Key(definition.kind(), name);
    Compiled known = chunks.get(key);
    try {
      next.put(
          key,
          known != null && known.source.equals(source)
              ? known
              : new Compiled(source, compiler.apply(source)));
    } catch (HatcheryException e) {
      throw blame(e, definition);
    }
  }

  /** Says which definition a failure to compile or load belongs to. */
  public static HatcheryException blame(HatcheryException failure, Definition definition) {
    return failure.with(
        problem ->
            switch (definition.kind()) {
              case SYSTEM -> problem.withSystem(definition.name());
              case MODULE -> problem.withModule(definition.name());
              default -> problem.withField(definition.name());
            });
  }

  public @Nullable Chunk chunk(Definition.Kind kind, String name) {
    Compiled compiled = chunks.get(new Key(kind, name));
    return compiled == null ? null : compiled.chunk;
  }

  public @Nullable Chunk migration(String component) {
    return chunk(Definition.Kind.COMPONENT, component + MIGRATE_SUFFIX);
  }

  /** What the compiled code takes, by a fixed estimate. */
  public long bytes() {
    return chunks.values().stream().mapToLong(compiled -> compiled.chunk.bytes()).sum();
  }

  /** Whether any module has that name or string in its syntax tree. */
  public boolean modulesMention(String name) {
    return chunks.entrySet().stream()
        .anyMatch(
            entry ->
                entry.getKey().kind == Definition.Kind.MODULE
                    && entry.getValue().chunk.mentions(name));
  }

  /** The module that a script asks for, however its name is composed. */
  public @Nullable Chunk module(String name) {
    return chunk(
        Definition.Kind.MODULE,
        name.length() > 1024 ? name : Normalizer.normalize(name, Normalizer.Form.NFC));
  }
}
