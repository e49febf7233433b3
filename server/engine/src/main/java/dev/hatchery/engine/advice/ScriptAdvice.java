package dev.hatchery.engine.advice;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.code.CompiledScripts;
import dev.hatchery.engine.error.Wording;
import dev.hatchery.engine.model.Definition;
import dev.hatchery.engine.model.SystemDef;
import dev.hatchery.lua.runtime.Chunk;
import dev.hatchery.lua.syntax.Expr;
import dev.hatchery.lua.syntax.FunctionNode;
import dev.hatchery.lua.syntax.Stat;
import dev.hatchery.lua.syntax.Variable;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the source of a system, with the modules that it uses, shows.
 *
 * @param warnings each names a line and a remedy
 * @param emitsAt where a handler may feed itself, which only running it can tell; otherwise null
 */
public record ScriptAdvice(
    List<String> warnings, UndoneVariables variables, @Nullable String emitsAt) {
  static final ScriptAdvice NONE = new ScriptAdvice(List.of(), new UndoneVariables(), null);

  private static final int MAX_WARNINGS = 16;
  private static final String REPEATS_MARK = "---@repeats";

  static List<String> ofChunk(Chunk chunk, Surroundings world, Runnable pacer) {
    List<Outline> outlines = Outline.allIn(chunk);
    Meanings meanings = new Meanings(outlines, world.components());
    meanings.infer(pacer);
    return mistakes(outlines, meanings, pacer);
  }

  static ScriptAdvice ofSystem(
      SystemDef system, Surroundings world, CompiledScripts scripts, Runnable pacer) {
    Chunk chunk = requireNonNull(scripts.chunk(Definition.Kind.SYSTEM, system.name()));
    UndoneVariables variables = new UndoneVariables();
    String source = requireNonNull(system.script());
    variables.addMarks(source, false);
    List<Outline> outlines = Outline.allIn(chunk);
    boolean invokes = chunk.mentions("invoke");
    addModules(outlines, invokes, world, scripts, variables);

    Meanings meanings = new Meanings(outlines, world.components());
    Outline entry = entry(outlines, meanings);
    if (entry != null && system.query() != null) {
      meanings.takesEntities(entry.function(), system.against() != null ? 2 : system.combine());
    }
    for (Outline outline : outlines) {
      // Only the world's data says which functions are behaviours, so this goes by the custom.
      List<Variable> parameters = outline.function().parameters();
      if (invokes
          && outline.chunk().mentions("world")
          && !parameters.isEmpty()
          && parameters.get(0).name().equals("e")) {
        meanings.takesEntities(outline.function(), 1);
      }
    }
    meanings.infer(pacer);
    outlines.stream()
        .filter(outline -> !outline.topLevel())
        .forEach(outline -> variables.addChanges(outline, meanings));

    List<String> warnings = mistakes(outlines, meanings, pacer);
    if (system.on().isEmpty() || source.contains(REPEATS_MARK)) {
      return new ScriptAdvice(warnings, variables, null);
    }
    HandlerEmits emits = new HandlerEmits(meanings, system.on());
    String certain = entry == null ? null : emits.certain(entry);
    return certain == null
        ? new ScriptAdvice(warnings, variables, emits.likeliest(outlines, world.handledEvents()))
        : new ScriptAdvice(
            Stream.concat(warnings.stream(), Stream.of(certain)).toList(), variables, null);
  }

  /** The warning for a handler whose events keep coming back to it. */
  public static String feedsItself(String place, String event) {
    return place
        + ": the handler of "
        + Wording.quote(event)
        + " feeds itself on every tick, since it also gets the events that scripts emit; give the answer another name, handle only events with a 'sender', or if it is meant to repeat, give 'after' or add the comment '"
        + REPEATS_MARK
        + "'";
  }

  /** Adds the modules that are required by a literal name, or all that it might invoke. */
  private static void addModules(
      List<Outline> outlines,
      boolean invokes,
      Surroundings world,
      CompiledScripts scripts,
      UndoneVariables variables) {
    Set<Chunk> seen = new HashSet<>();
    Consumer<String> add =
        name -> {
          Chunk module = scripts.module(name);
          if (module != null && seen.add(module)) {
            outlines.addAll(Outline.allIn(module));
            // The script may have composed the name otherwise than the definition has it.
            String defined = requireNonNull(CompiledScripts.moduleOf(module.name()));
            variables.addMarks(requireNonNull(world.modules().get(defined)).script(), true);
          }
        };
    if (invokes) {
      world.modules().keySet().forEach(add);
    }
    for (int i = 0; i < outlines.size(); i++) {
      for (Expr expr : outlines.get(i).calls()) {
        if (expr instanceof Expr.Call call
            && call.callee() instanceof Expr.Global callee
            && callee.name().equals("require")
            && !call.arguments().isEmpty()) {
          String name = Outline.text(call.arguments().get(0));
          if (name != null) {
            add.accept(name.replace('/', '.'));
          }
        }
      }
    }
  }

  /** The function that the top level returns, if that is clear. */
  @SuppressWarnings("ReferenceEquality") // Equal functions may be written in two places.
  private static @Nullable Outline entry(List<Outline> outlines, Meanings meanings) {
    List<Stat> body = outlines.get(0).function().body();
    List<FunctionNode> returned =
        !body.isEmpty()
                && body.get(body.size() - 1) instanceof Stat.Return result
                && result.values().size() == 1
            ? meanings.functionsOf(result.values().get(0))
            : List.of();
    return outlines.stream()
        .filter(outline -> returned.size() == 1 && outline.function() == returned.get(0))
        .findFirst()
        .orElse(null);
  }

  private static List<String> mistakes(List<Outline> outlines, Meanings meanings, Runnable pacer) {
    Set<String> warnings = new LinkedHashSet<>();
    for (int i = 0; i < outlines.size() && warnings.size() < MAX_WARNINGS; i++) {
      pacer.run();
      IgnoredArguments.find(outlines.get(i), meanings, warnings::add);
      LostWrites.find(outlines.get(i), meanings, warnings::add);
    }
    return warnings.stream().limit(MAX_WARNINGS).toList();
  }
}
