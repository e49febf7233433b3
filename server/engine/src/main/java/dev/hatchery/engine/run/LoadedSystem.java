package dev.hatchery.engine.run;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.advice.ScriptAdvice;
import dev.hatchery.engine.advice.UndoneVariables;
import dev.hatchery.engine.columns.BlockPlan;
import dev.hatchery.engine.columns.ColumnLoop;
import dev.hatchery.engine.columns.NativeLoop;
import dev.hatchery.engine.error.Problem;
import dev.hatchery.engine.kernel.Kernel;
import dev.hatchery.engine.model.Query;
import dev.hatchery.engine.model.SystemDef;
import dev.hatchery.engine.model.SystemStatus;
import dev.hatchery.engine.script.Script;
import dev.hatchery.engine.specializer.SpecializedSystem;
import dev.hatchery.engine.storage.EntityStore;
import dev.hatchery.engine.storage.RowSet;
import dev.hatchery.lua.value.LuaRandom;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A system ready to run, and the record of its runs. Owned by the writer. */
final class LoadedSystem {
  private static final int MAX_UNDONE = 32;

  /** A kernel that gives way this many runs in a row is worth telling its author about. */
  private static final int SLOW_RUNS_BEFORE_WARNING = 3;

  /** With a larger share of the matches left over by a kernel, specialized code is quicker. */
  private static final int LEFT_OVER_RATIO = 48;

  private static final int MIN_LEFT_OVER = 16;
  private static final int KERNEL_REST = 63;

  final SystemDef definition;
  final @Nullable Query query;
  final long nameKey;

  /** Null for a native system. */
  final @Nullable Script script;

  /** Null once it has been asked. */
  private @Nullable Supplier<Kernel.Attempt> compiler;

  private @Nullable ColumnLoop loop;
  private SystemStatus.@Nullable Obstacle obstacle;

  /** Null if it may not be specialized. */
  final @Nullable SpecializedSystem specialized;

  /** Whether it, or code that it may reach, mentions {@code near}. */
  boolean needsSpace;

  /** The variables whose changes its runs have lost, other than scratch. */
  private final Set<String> undone = new LinkedHashSet<>();

  private @Nullable String undoneWarning;
  private @Nullable String feedingWarning;
  private @Nullable Problem lastError;
  private long runs;
  private long lastSteps;
  private long lastNanos;
  private long totalNanos;
  private long maxNanos;
  private long slowestTick;
  private int slowRuns;
  private int kernelRest;
  private boolean ranSpecialized;
  private boolean searchedStart;
  private boolean searchedLive;

  /** Weak, since a plan holds on to columns that the world may since have replaced. */
  private WeakReference<@Nullable BlockPlan> lastPlan = new WeakReference<>(null);

  private String slowReason = "";

  /** A script, whose kernel is compiled when it is first needed. */
  LoadedSystem(
      SystemDef definition,
      Script script,
      Supplier<Kernel.Attempt> compiler,
      @Nullable SpecializedSystem specialized) {
    this.definition = definition;
    this.query = definition.query();
    this.script = script;
    this.compiler = compiler;
    this.specialized = specialized;
    nameKey = keyOf(0, definition.name());
  }

  /** A native system. */
  LoadedSystem(SystemDef definition, Query query, NativeLoop loop) {
    this.definition = definition;
    this.query = query;
    this.script = null;
    this.loop = loop;
    this.specialized = null;
    nameKey = keyOf(0, definition.name());
  }

  /** A kernel takes the script's variables as they are, so this must come before its first run. */
  void compile() {
    if (compiler != null) {
      Kernel.Attempt attempt = compiler.get();
      loop = attempt.kernel();
      obstacle = attempt.obstacle();
      compiler = null;
    }
  }

  /** Null for a script in the general tier. */
  @Nullable ColumnLoop loop() {
    compile();
    return loop;
  }

  /** What keeps a script from being a kernel. */
  SystemStatus.@Nullable Obstacle obstacle() {
    compile();
    return obstacle;
  }

  /** Mixes a name into a random key. */
  static long keyOf(long start, String name) {
    long key = start;
    for (int i = 0; i < name.length(); i++) {
      key = LuaRandom.key(key, name.charAt(i));
    }
    return key;
  }

  String name() {
    return definition.name();
  }

  /** Its kernel, if that is one over pairs. */
  @Nullable Kernel pairKernel() {
    return loop() instanceof Kernel kernel && kernel.takesPairs() ? kernel : null;
  }

  /** Its kernel, if that is one over a grid's cells. */
  @Nullable Kernel cellKernel() {
    return loop() instanceof Kernel kernel && definition.grid() != null ? kernel : null;
  }

  /** The plan for its loop over its matches. */
  BlockPlan plan(EntityStore store) {
    RowSet members = store.select(requireNonNull(query).condition()).members();
    BlockPlan plan = lastPlan.get();
    if (plan == null || !plan.holds(store, members)) {
      plan = new BlockPlan(store, requireNonNull(loop()), members);
      lastPlan = new WeakReference<>(plan);
    }
    return plan;
  }

  void ran(long steps, long nanos, long tick) {
    took(nanos, tick);
    runs++;
    lastSteps = steps;
    lastNanos = nanos;
    totalNanos += nanos;
  }

  /** Hears the time of a run, kept or not: a runaway is the slowest of all. */
  void took(long nanos, long tick) {
    if (nanos > maxNanos) {
      maxNanos = nanos;
      slowestTick = tick;
    }
  }

  /** What puts the record of its runs back as it is now. */
  Runnable saveRecord() {
    long oldRuns = runs;
    long oldSteps = lastSteps;
    Problem oldError = lastError;
    List<String> oldUndone = List.copyOf(undone);
    String oldUndoneWarning = undoneWarning;
    return () -> {
      runs = oldRuns;
      lastSteps = oldSteps;
      lastError = oldError;
      undone.retainAll(oldUndone);
      undoneWarning = oldUndoneWarning;
    };
  }

  void failed(Problem problem) {
    lastError = problem;
  }

  /** Hears what a run's end undid. Returns its one warning of that, or null if all was scratch. */
  @Nullable String undid(List<String> variables, UndoneVariables advice) {
    boolean lost = false;
    int known = undone.size();
    for (String variable : variables) {
      if (undone.contains(variable) || !advice.isScratch(variable)) {
        lost = true;
        if (undone.size() < MAX_UNDONE) {
          undone.add(variable);
        }
      }
    }
    if (undone.size() > known) {
      undoneWarning = advice.warning(name(), List.copyOf(undone));
    }
    return lost ? undoneWarning : null;
  }

  /** Hears that its events keep coming back to it, and returns its one warning of that. */
  String fedItself(String place, String event) {
    if (feedingWarning == null) {
      feedingWarning = ScriptAdvice.feedsItself(place, event);
    }
    return feedingWarning;
  }

  /** Hears which kinds of search a specialized run made. */
  void searched(boolean atStart, boolean live) {
    searchedStart |= atStart;
    searchedLive |= live;
  }

  /** Whether to guess that the next such run will not need the positions of its start. */
  boolean searchesOnlyLive() {
    return needsSpace && searchedLive && !searchedStart;
  }

  /** Whether to try its kernel in this run. */
  boolean isKernelDue() {
    return kernelRest == 0;
  }

  /** Hears how many matches its kernel could not do, and rests it for some runs if many. */
  void kernelLeft(int leftOver, int matches) {
    if (specialized != null
        && leftOver >= MIN_LEFT_OVER
        && (long) leftOver * LEFT_OVER_RATIO > matches) {
      kernelRest = KERNEL_REST;
    }
  }

  /**
   * Hears that its kernel did none of a run. It rests unless that may have been a passing thing,
   * such as fields being set for the first time: the next runs tell, and then its status does.
   */
  void kernelLostRun(int matches) {
    if (slowRuns == 0 || slowRuns == SLOW_RUNS_BEFORE_WARNING) {
      kernelLeft(matches, matches);
    }
  }

  /** Whether its kernel is to rest, and specialized code did the last run, and so can do this. */
  boolean staysSpecialized() {
    return kernelRest > 0 && ranSpecialized;
  }

  /** Hears that specialized code did a whole run, or could not. */
  void ranSpecialized(boolean kept) {
    ranSpecialized = kept;
    kernelRest = kept ? Math.max(0, kernelRest - 1) : 0;
  }

  /** Notes, once a run, why its kernel was of little use in it, or null if it was of use. */
  void kernelGaveWay(@Nullable String reason) {
    ranSpecialized = false;
    slowRuns = reason == null ? 0 : Math.min(slowRuns + 1, SLOW_RUNS_BEFORE_WARNING);
    slowReason = reason == null ? "" : reason;
  }

  SystemStatus status(List<String> moreWarnings) {
    List<String> all = new ArrayList<>();
    Stream.of(undoneWarning, feedingWarning).filter(Objects::nonNull).forEach(all::add);
    all.addAll(moreWarnings);
    if (slowRuns == SLOW_RUNS_BEFORE_WARNING) {
      all.add("system '" + name() + "' has lately run in the general tier, because " + slowReason);
    }
    SystemStatus.Tier tier =
        script == null
            ? SystemStatus.Tier.NATIVE
            : loop() == null ? SystemStatus.Tier.GENERAL : SystemStatus.Tier.KERNEL;
    return SystemStatus.builder(definition)
        .tier(tier)
        .obstacle(obstacle())
        .warnings(List.copyOf(all))
        .lastError(lastError)
        .runs(runs)
        .lastSteps(lastSteps)
        .lastNanos(lastNanos)
        .totalNanos(totalNanos)
        .specialized(ranSpecialized)
        .slowestRun(maxNanos, slowestTick)
        .build();
  }
}
