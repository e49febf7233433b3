package dev.hatchery.engine.run;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.advice.DefinitionAdvice;
import dev.hatchery.engine.advice.EventChains;
import dev.hatchery.engine.code.CompiledScripts;
import dev.hatchery.engine.columns.NativeLoop;
import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.error.Wording;
import dev.hatchery.engine.grid.GridShape;
import dev.hatchery.engine.kernel.Kernel;
import dev.hatchery.engine.model.ComponentDef;
import dev.hatchery.engine.model.Definition;
import dev.hatchery.engine.model.Definitions;
import dev.hatchery.engine.model.Limit;
import dev.hatchery.engine.model.Limits;
import dev.hatchery.engine.model.ModuleDef;
import dev.hatchery.engine.model.Names;
import dev.hatchery.engine.model.Query;
import dev.hatchery.engine.model.RulesVersion;
import dev.hatchery.engine.model.Schedule;
import dev.hatchery.engine.model.SystemDef;
import dev.hatchery.engine.model.SystemStatus;
import dev.hatchery.engine.model.ViewDef;
import dev.hatchery.engine.plugin.NativeSystem;
import dev.hatchery.engine.script.Script;
import dev.hatchery.engine.script.Where;
import dev.hatchery.engine.specializer.SpecializedSystem;
import dev.hatchery.engine.state.WorldProperties;
import dev.hatchery.lua.runtime.Chunk;
import dev.hatchery.lua.runtime.LuaClosure;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A world's definitions, compiled, loaded and ordered. A change builds a new program that shares
 * what it can with the old, so a change that fails leaves the old one running.
 */
public final class Program {
  /**
   * What loading needs from outside the world.
   *
   * @param fastTiers whether to compile kernels and specialized code
   */
  public record Tools(Map<String, NativeSystem> natives, Runnable pacer, boolean fastTiers) {}

  private final Tools tools;
  private final boolean restoring;
  private final CompiledScripts compiledScripts;
  private final Limits limits;
  private final Map<String, ComponentDef> components;
  private final Map<String, GridShape> grids;
  private final Map<String, LoadedSystem> systems = new LinkedHashMap<>();
  private final Map<String, Script> initializers = new HashMap<>();
  private final SystemOrder systemOrder;
  private final int rules;
  final DefinitionAdvice advice;
  final EventChains eventChains = new EventChains();
  private final boolean modulesUseSpace;
  private long loadSteps;
  private long loadBytes;
  private boolean retired;

  /**
   * Loads the world's definitions, compiling only what is not yet compiled, and loading only what
   * no {@link #retire retired} program has left.
   *
   * @param restoring whether the world has accepted these definitions before, so that no budget may
   *     refuse them now
   */
  public Program(
      WorldProperties properties, CompiledScripts known, Tools tools, boolean restoring) {
    this(properties, known, tools, restoring, restoring ? known.takeSpare(Program.class) : null);
  }

  private Program(
      WorldProperties properties,
      CompiledScripts known,
      Tools tools,
      boolean restoring,
      @Nullable Program old) {
    this.restoring = restoring;
    this.tools = tools;
    Definitions definitions = properties.definitions();
    compiledScripts = known.recompile(definitions, tools.pacer);
    limits = properties.settings().limits();
    components = properties.components();
    grids = properties.grids().shapes();
    rules = properties.rules();
    advice = new DefinitionAdvice(definitions, compiledScripts, tools.pacer);
    Program reusable =
        old != null && old.limits.equals(limits) && old.rules == rules && old.tools.equals(tools)
            ? old
            : null;
    modulesUseSpace =
        rules > RulesVersion.FIRST
            ? compiledScripts.modulesMention("near")
            : definitions.modules().stream().anyMatch(module -> module.script().contains("near"));
    for (ViewDef view : definitions.views()) {
      checkGrid(view.near() == null ? null : view.near().sight(), view);
    }
    for (ComponentDef component : definitions.components()) {
      if (component.init() != null) {
        initializers.put(
            component.name(),
            script(
                component,
                reusable,
                reusable == null ? null : reusable.initializers.get(component.name())));
      }
    }
    for (SystemDef definition : definitions.systems()) {
      systems.put(definition.name(), load(definition, reusable));
    }
    systemOrder = new SystemOrder(properties.settings().stages(), List.copyOf(systems.values()));
  }

  /** The program of the world's new definitions or rules. */
  public Program rebuild(WorldProperties properties, boolean restoring) {
    return new Program(properties, compiledScripts, tools, restoring, this);
  }

  /**
   * Leaves its loaded scripts and their specialized code to the next program of the same scripts. A
   * run's changes to a script are undone, so they are as good as new. It must never run again.
   */
  public void retire() {
    retired = true;
    compiledScripts.leaveSpare(this);
  }

  /**
   * Reports what new scripts printed, and points those that were kept at this program's modules.
   */
  void activate(Report report) {
    scripts().forEach(script -> script.drainPrinted(line -> report.print(null, line)));
    scripts().forEach(script -> script.moveTo(compiledScripts));
    systems
        .values()
        .forEach(
            system ->
                system.needsSpace =
                    system.script != null
                        && usesSpace(system.script, requireNonNull(system.definition.script())));
  }

  /**
   * Noting the positions costs a copy of each column that is then written, so it is done only at
   * need. Rules 1 judged that by the script's text, comments and all.
   */
  boolean usesSpace(Script script, String source) {
    Predicate<String> mentions =
        rules > RulesVersion.FIRST ? script.chunk()::mentions : source::contains;
    return mentions.test("near")
        || (modulesUseSpace && (mentions.test("require") || mentions.test("invoke")));
  }

  Script.Setting scriptSetting() {
    return new Script.Setting(compiledScripts, rules, tools.pacer);
  }

  private LoadedSystem load(SystemDef definition, @Nullable Program old) {
    checkGrid(definition.grid(), definition);
    LoadedSystem before = old == null ? null : old.systems.get(definition.name());
    Script script =
        definition.script() == null
            ? null
            : script(definition, old, before == null ? null : before.script);
    SpecializedSystem inherited = null;
    if (old != null
        && before != null
        && before.definition.equals(definition)
        && Objects.equals(before.script, script)
        && old.components.equals(components)
        && old.grids.equals(grids)) {
      if (!old.retired) {
        return before;
      }
      inherited = before.specialized;
    }
    if (script == null) {
      return loadNative(definition);
    }
    LoadedSystem system =
        new LoadedSystem(
            definition,
            script,
            () -> kernel(script, definition),
            inherited != null ? inherited.startOver() : specialize(script, definition));
    // A stored world, or a copy of one, may never run. Compiling is a third of loading a small one.
    if (!restoring) {
      system.compile();
    }
    return system;
  }

  private Kernel.Attempt kernel(Script script, SystemDef definition) {
    if (!tools.fastTiers) {
      return new Kernel.Attempt(null, new SystemStatus.Obstacle(1, "kernels are turned off"));
    }
    // A top level loads alike in every world, so the script's variables add nothing to this.
    List<Object> from = List.of(definition, components, grids, limits, rules);
    return compiledScripts
        .derive(
            definition.name(),
            from,
            Kernel.Attempt.class,
            () -> Kernel.compile(script, definition, components, grids, limits))
        .copy();
  }

  /** Rules 1 charged for the general tier's internals, which specialized code cannot reproduce. */
  private @Nullable SpecializedSystem specialize(Script script, SystemDef definition) {
    return tools.fastTiers && rules > RulesVersion.FIRST && script.function() instanceof LuaClosure
        ? new SpecializedSystem(script, definition, components, grids)
        : null;
  }

  private LoadedSystem loadNative(SystemDef definition) {
    String name = requireNonNull(definition.nativeName());
    NativeSystem plugin = tools.natives.get(name);
    if (plugin == null) {
      throw CompiledScripts.blame(
          HatcheryException.invalid(
              "no plugin has the native system "
                  + Wording.quote(name)
                  + Wording.didYouMean(name, new TreeSet<>(tools.natives.keySet()))),
          definition);
    }
    Query query = definition.query() != null ? definition.query() : Query.parse(plugin.query());
    return new LoadedSystem(definition, query, new NativeLoop(plugin, components));
  }

  private Script script(Definition definition, @Nullable Program old, @Nullable Script before) {
    Chunk chunk = requireNonNull(compiledScripts.chunk(definition.kind(), definition.name()));
    if (old != null
        && before != null
        && chunk.equals(old.compiledScripts.chunk(definition.kind(), definition.name()))
        && before.isCurrentIn(compiledScripts)) {
      return counted(before);
    }
    try {
      return counted(Script.load(chunk, scriptSetting(), limits, !restoring));
    } catch (HatcheryException e) {
      throw CompiledScripts.blame(e, definition);
    }
  }

  /**
   * Tries what loading does not: that a module's top level runs, and that a view's filters compile.
   * Reports what looks like a mistake.
   */
  public void vet(Definition definition, Report report) {
    try {
      if (definition instanceof ModuleDef module) {
        Script.tryModule(module.name(), scriptSetting(), limits)
            .drainPrinted(line -> report.print(null, line));
      } else if (definition instanceof ViewDef view) {
        Stream.concat(
                view.wheresOfViewer().stream(),
                Stream.ofNullable(view.viewer() == null ? null : view.viewer().where()))
            .forEach(where -> Where.compile(where, tools.pacer));
      }
    } catch (HatcheryException e) {
      throw CompiledScripts.blame(e, definition);
    }
    advice.warnings(definition).forEach(report::warn);
  }

  private void checkGrid(@Nullable String grid, Definition definition) {
    if (grid != null && !grids.containsKey(grid)) {
      throw CompiledScripts.blame(
          HatcheryException.invalid(
              "there is no grid '%s' for the %s '%s'%s"
                  .formatted(
                      grid,
                      definition.kind().singular(),
                      definition.name(),
                      Wording.didYouMean(grid, grids.keySet()))),
          definition);
    }
  }

  /** Bounds all top levels together, which is what opening the world costs. */
  private Script counted(Script script) {
    loadSteps += script.loadedSteps();
    loadBytes += script.loadedBytes();
    Limit memory =
        limits.get(Limit.WORLD_BYTES) > limits.get(Limit.BYTES_PER_RUN)
            ? Limit.WORLD_BYTES
            : Limit.BYTES_PER_RUN;
    Limit passed =
        loadSteps > limits.get(Limit.STEPS_PER_TICK)
            ? Limit.STEPS_PER_TICK
            : loadBytes > limits.get(memory) ? memory : null;
    if (passed != null && !restoring) {
      throw new HatcheryException(
          ErrorCode.BUDGET_EXCEEDED,
          "loading all of the world's scripts goes " + limits.exceeded(passed).getMessage());
    }
    return script;
  }

  private Stream<Script> scripts() {
    return Stream.concat(
        initializers.values().stream(),
        systems.values().stream().map(system -> system.script).filter(Objects::nonNull));
  }

  /** What the scripts take once compiled, and what their top levels allocated. */
  public long loadedBytes() {
    return compiledScripts.bytes() + loadBytes;
  }

  public CompiledScripts compiledScripts() {
    return compiledScripts;
  }

  public Schedule schedule() {
    return systemOrder.describe();
  }

  public Runnable pacer() {
    return tools.pacer;
  }

  Tools tools() {
    return tools;
  }

  SystemOrder systemOrder() {
    return systemOrder;
  }

  Script initializer(String component) {
    return requireNonNull(initializers.get(component));
  }

  LoadedSystem system(String name) {
    LoadedSystem system = systems.get(name);
    system = system != null ? system : systems.get(Names.check("system", name));
    if (system == null) {
      throw HatcheryException.notFound("system", name, systems.keySet());
    }
    return system;
  }
}
