package dev.hatchery.engine.kernel;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.engine.cell.ColumnKey;
import dev.hatchery.engine.columns.CellInput;
import dev.hatchery.engine.columns.ColumnLoop;
import dev.hatchery.engine.columns.Frame;
import dev.hatchery.engine.columns.PairPass;
import dev.hatchery.engine.columns.Pass;
import dev.hatchery.engine.columns.Sweep;
import dev.hatchery.engine.grid.GridShape;
import dev.hatchery.engine.model.ComponentDef;
import dev.hatchery.engine.model.Limit;
import dev.hatchery.engine.model.Limits;
import dev.hatchery.engine.model.Query;
import dev.hatchery.engine.model.RulesVersion;
import dev.hatchery.engine.model.SystemDef;
import dev.hatchery.engine.model.SystemStatus;
import dev.hatchery.engine.script.Script;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.lua.runtime.LuaClosure;
import dev.hatchery.lua.runtime.LuaTable;
import dev.hatchery.lua.runtime.LuaThreads;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A system compiled to loops over columns: one that checks each value where it is used, a faster
 * one for entities whose fields are all numbers, and a {@link Sweep} of its likeliest path. Its
 * classes unload with it.
 */
public final class Kernel implements ColumnLoop {
  /** Inlined calls are not counted against the depth limit, so it must be beyond their reach. */
  public static final int MIN_CALL_DEPTH = 16;

  /**
   * After this many entities of a block, the version that assumes numbers is not tried on the rest.
   */
  private static final int MAX_MISSES = 3;

  /** More bytes than a kernel has instructions to make small tables with, outside loops. */
  private static final int ROOM_FOR_OPTIONS = 1 << 20;

  /** A kernel, or what prevents one. */
  public record Attempt(@Nullable Kernel kernel, SystemStatus.@Nullable Obstacle obstacle) {
    /** The same code for another world, whose runs will not steer this one's sweep. */
    public Attempt copy() {
      return kernel == null ? this : new Attempt(new Kernel(kernel), null);
    }
  }

  private final KernelLoops checked;
  private final @Nullable KernelLoops numeric;
  private final @Nullable Sweep sweep;
  private final boolean takesPairs;
  private final List<Use> uses;
  private final List<ColumnKey> resources;
  private final List<Integer> effectLines;
  private final boolean needsIds;
  private final int weight;
  private final boolean makesTables;
  private final int callBytes;
  private final List<CellInput> cellInputs;

  private Kernel(
      LuaClosure function,
      LuaTable globals,
      List<Query> queries,
      Map<String, ComponentDef> components,
      Inputs inputs) {
    takesPairs = queries.size() > 1;
    int line = function.tree().line();
    Consumer<KernelBody> lower =
        code -> {
          Statements statements = new Statements(code, inputs, globals, queries, components);
          List<Operand> arguments = new ArrayList<>();
          if (inputs.cellGrid != null) {
            arguments.addAll(statements.grids.cellArguments(inputs.cellGrid, line));
            inputs.written.add(inputs.ownCell());
          }
          IntStream.range(0, queries.size()).mapToObj(Operand.Self::new).forEach(arguments::add);
          arguments.add(new Operand.Held(inputs.dt, true));
          statements.inline(function, arguments, null, line);
          LoopWriter.survey(code, inputs);
        };
    KernelBody general = new KernelBody(false);
    lower.accept(general);
    effectLines = List.copyOf(general.effectLines);
    if (takesPairs && !effectLines.isEmpty()) {
      throw new Unsupported(effectLines.get(0), "changes more than the numbers of its pair");
    }
    if (inputs.cellGrid != null && !effectLines.isEmpty()) {
      throw new Unsupported(effectLines.get(0), "changes more than its cell");
    }
    makesTables = general.tableBytes > 0;
    callBytes = inputs.underRulesOne ? 0 : general.tableBytes + general.viewBytes;
    if (makesTables && !effectLines.isEmpty()) {
      throw new Unsupported(effectLines.get(0), "both makes tables and has an effect");
    }
    KernelBody assuming = new KernelBody(true);
    numeric = numericVersion(assuming, lower, inputs);
    checked = LoopWriter.compile(general, inputs, line);
    Trace trace = numeric == null || takesPairs ? null : Tracer.follow(assuming, inputs);
    sweep = trace == null ? null : SweepWriter.compile(trace);
    uses = inputs.uses();
    resources = List.copyOf(inputs.resources.keySet());
    cellInputs = List.copyOf(inputs.cellInputs.keySet());
    needsIds = inputs.needsIds;
    weight = function.tree().weight();
  }

  private Kernel(Kernel other) {
    checked = other.checked;
    numeric = other.numeric;
    sweep = other.sweep == null ? null : other.sweep.copy();
    takesPairs = other.takesPairs;
    uses = other.uses;
    resources = other.resources;
    effectLines = other.effectLines;
    needsIds = other.needsIds;
    weight = other.weight;
    makesTables = other.makesTables;
    callBytes = other.callBytes;
    cellInputs = other.cellInputs;
  }

  /** Compiles a loaded system's function, for those components and grids. */
  public static Attempt compile(
      Script script,
      SystemDef system,
      Map<String, ComponentDef> components,
      Map<String, GridShape> grids,
      Limits limits) {
    int line = script.function() instanceof LuaClosure closure ? closure.tree().line() : 1;
    try {
      Query query = system.query();
      if (query == null ? system.grid() == null : query.removed() || system.combine() > 2) {
        throw new Unsupported(
            line, "is not called on the live matches of a query, on pairs of them, or on cells");
      }
      if (system.when() != null) {
        throw new Unsupported(line, "has 'when', so it is called only on what has changed");
      }
      List<Query> queries =
          query == null
              ? List.of()
              : system.against() != null
                  ? List.of(query, system.against())
                  : Collections.nCopies(system.combine(), query);
      if (!(script.function() instanceof LuaClosure function)
          || limits.get(Limit.CALL_DEPTH) < MIN_CALL_DEPTH) {
        throw new Unsupported(
            line, "is a built-in function, or limits.callDepth is under " + MIN_CALL_DEPTH);
      }
      Map<String, ComponentDef> typed = query == null ? Map.of() : components;
      Inputs inputs = new Inputs(typed, grids, Math.max(1, queries.size()), system.grid());
      inputs.mayMakeOptions = query == null && limits.get(Limit.BYTES_PER_CALL) >= ROOM_FOR_OPTIONS;
      inputs.underRulesOne = script.lua().rules() == RulesVersion.FIRST;
      // Compiling recurses as deep as the script's syntax does.
      return new Attempt(
          LuaThreads.call(
              () -> new Kernel(function, script.lua().globals(), queries, typed, inputs)),
          null);
    } catch (Unsupported e) {
      return new Attempt(null, new SystemStatus.Obstacle(e.line, "the script " + e.getMessage()));
    }
  }

  private static @Nullable KernelLoops numericVersion(
      KernelBody code, Consumer<KernelBody> lower, Inputs inputs) {
    try {
      lower.accept(code);
      return LoopWriter.compile(code, inputs, 0);
    } catch (Unsupported needsBooleans) {
      return null;
    }
  }

  /** Whether it is for a {@link PairPass}, and not for a {@link Pass}. */
  public boolean takesPairs() {
    return takesPairs;
  }

  /** For a {@code CellPass}, what fills each of its columns; empty if it takes entities. */
  public List<CellInput> cellInputs() {
    return cellInputs;
  }

  /** The steps charged for each call, besides those that the loop counts. */
  public int weight() {
    return weight;
  }

  /**
   * The lines that delete, retag, emit and the like, which run in the general tier when reached.
   */
  public List<Integer> effectLines() {
    return effectLines;
  }

  /**
   * Tables are numbered as they are made, and it numbers none. So if it has any, it must do a whole
   * run or none of it.
   */
  public boolean makesTables() {
    return makesTables;
  }

  /** The bytes that a call must be allowed, since the general tier might count as many. */
  public int callBytes() {
    return callBytes;
  }

  /** The resources that it reads, which must not change while it runs. */
  public Set<String> resourceNames() {
    return resources.stream().map(ColumnKey::field).collect(Collectors.toSet());
  }

  /** The {@link Frame#uniforms} for one run. */
  public double[] uniforms(double dt, long tick, JsonObject values) {
    double[] uniforms = new double[2 + resources.size()];
    uniforms[0] = dt;
    uniforms[1] = (double) tick;
    for (int i = 0; i < resources.size(); i++) {
      ColumnKey key = resources.get(i);
      Object value = values.get(key.field());
      uniforms[2 + i] =
          Cell.of(
              key.member() == null
                  ? value
                  : value instanceof JsonObject object ? object.get(key.member()) : null);
    }
    return uniforms;
  }

  @Override
  public List<Use> uses() {
    return uses;
  }

  @Override
  public @Nullable Sweep sweep(double[] uniforms) {
    return areNumbers(uniforms) ? sweep : null;
  }

  private static boolean areNumbers(double[] cells) {
    for (double cell : cells) {
      if (!Cell.isNumber(cell)) {
        return false;
      }
    }
    return true;
  }

  @Override
  public boolean needsIds() {
    return needsIds;
  }

  @Override
  public boolean needsWholeBlocks() {
    return false;
  }

  @Override
  public int runRange(Frame frame, int from, int to) {
    return run(frame, from, to, false);
  }

  @Override
  public int runSlots(Frame frame, int from, int to) {
    return run(frame, from, to, true);
  }

  /**
   * Runs the numeric version for as long as it does well, and the checked one on what it misses.
   */
  private int run(Frame frame, int from, int to, boolean bySlots) {
    int next = from;
    frame.misses = areNumbers(frame.uniforms) ? frame.misses : MAX_MISSES;
    for (; numeric != null && frame.misses < MAX_MISSES; frame.misses++) {
      int missed = numeric.run(frame, next, to, bySlots);
      if (missed == to) {
        return to;
      }
      if (missed == ABORT) {
        return ABORT;
      }
      next = checked.run(frame, missed, missed + 1, bySlots);
      if (next != missed + 1) {
        frame.misses++;
        return next;
      }
    }
    return checked.run(frame, next, to, bySlots);
  }
}
