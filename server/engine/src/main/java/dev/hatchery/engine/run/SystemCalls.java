package dev.hatchery.engine.run;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.code.Rejection;
import dev.hatchery.engine.code.ScriptErrors;
import dev.hatchery.engine.command.Answer;
import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.error.Problem;
import dev.hatchery.engine.model.Event;
import dev.hatchery.engine.model.Query;
import dev.hatchery.engine.script.RunContext;
import dev.hatchery.engine.site.SpecializedRun;
import dev.hatchery.engine.state.WorldState;
import dev.hatchery.lua.error.BudgetExceeded;
import dev.hatchery.lua.error.LuaException;
import dev.hatchery.lua.runtime.LuaFunction;
import dev.hatchery.lua.runtime.LuaState;
import dev.hatchery.lua.value.LuaRandom;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The calls of one run of a script in the general tier, each with its random stream and its undo.
 */
final class SystemCalls {
  private static final long NO_ENTITY = 0;

  /** What keys the random streams of the events of one name. */
  private static final class EventStream {
    final String name;
    final long key;
    int count;

    EventStream(String name, long runKey) {
      this.name = name;
      key = LoadedSystem.keyOf(runKey, name);
    }
  }

  final RunContext context;
  final LuaState lua;

  private final Runner runner;
  private final WorldState state;
  private final LoadedSystem system;
  private final LuaFunction function;
  private final boolean undoable;
  private final long runKey;
  private final Double dt;
  private final Map<String, EventStream> eventStreams = new HashMap<>();

  /** That of the latest event. */
  private @Nullable EventStream stream;

  private boolean outOfSteps;
  private boolean overran;

  /** Set in a run over a grid's cells. */
  private @Nullable CellLoop cells;

  private int failures;

  /** What the latest handler of a call returned. */
  private @Nullable Object returned;

  /** Set if specialized code takes the events. */
  private @Nullable SpecializedRun specialized;

  private Consumer<Runnable> onceKept = Runnable::run;

  /** With {@code undoable}, a call that fails is undone and reported, and the run goes on. */
  SystemCalls(
      Runner runner,
      LoadedSystem system,
      RunContext context,
      LuaFunction function,
      boolean undoable,
      long runKey,
      double dt) {
    this.runner = runner;
    this.state = runner.state;
    this.system = system;
    this.context = context;
    this.undoable = undoable;
    this.runKey = runKey;
    this.dt = dt;
    this.function = function;
    lua = requireNonNull(system.script).lua();
  }

  /**
   * Has a run that may yet be undone pass events in its own form, and put off reporting their
   * answers.
   */
  void takeEventsThrough(SpecializedRun run, Consumer<Runnable> later) {
    specialized = run;
    onceKept = later;
  }

  /** Whether a run that skips its failures has no steps left for more calls. */
  boolean outOfSteps() {
    return outOfSteps;
  }

  /** Whether any skipped failure was a budget's. */
  boolean overran() {
    return overran;
  }

  /**
   * Stores what the calls changed through views. Calls that were kept must not be lost for lack of
   * steps.
   */
  void finish() {
    long left = lua.stepsLeft();
    if (undoable) {
      lua.setStepsLeft(Long.MAX_VALUE / 4);
    }
    context.storeViews();
    if (undoable) {
      lua.setStepsLeft(left);
    }
  }

  /**
   * Counts the loop's own work. If that uses up a run that skips its failures, the run just ends.
   */
  void charge(long steps) {
    if (undoable && steps > lua.stepsLeft()) {
      outOfSteps = true;
    } else {
      lua.charge(steps);
    }
  }

  void once() {
    call(runKey, NO_ENTITY, null, null, null, null);
  }

  void onEntity(long id, Object entity) {
    call(LuaRandom.key(runKey, id), id, entity, null, null, null);
  }

  /**
   * The stream is keyed by the event's name and place among that name's, which no other event
   * shifts.
   */
  void onEvent(Event event) {
    SenderSteps senders = event.source() == null ? null : runner.senderSteps;
    if (senders == null && outOfSteps) {
      Problem skipped = new Problem(ErrorCode.BUDGET_EXCEEDED, "the run had no steps left");
      answer(event, new Answer(null, skipped.withSystem(system.name())));
      return;
    }
    if (stream == null || !stream.name.equals(event.name())) {
      stream = eventStreams.computeIfAbsent(event.name(), name -> new EventStream(name, runKey));
    }
    long key = LuaRandom.key(stream.key, ++stream.count);
    if (senders == null) {
      call(key, NO_ENTITY, event, null, null, null);
    } else {
      callForSender(key, event, senders);
    }
  }

  /** The call leaves the run's own steps as they were. */
  private void callForSender(long key, Event event, SenderSteps senders) {
    long before = lua.stepsLeft();
    long allowed = senders.allowance(event);
    lua.setStepsLeft(allowed);
    LuaException failure = null;
    if (undoable) {
      lua.setRandomKey(key);
      failure = attempt(context.beginCall(true), NO_ENTITY, event, null, null, null);
    } else {
      call(key, NO_ENTITY, event, null, null, null);
      // Specialized code may leave an overrun to the next charge.
      lua.charge(0);
    }
    senders.spend(
        event,
        allowed - lua.stepsLeft(),
        // A nested run's overrun arrives as one of another kind.
        failure instanceof BudgetExceeded over
            && (over.kind() == BudgetExceeded.Kind.STEPS || lua.stepsLeft() < 0));
    lua.setStepsLeft(before);
  }

  /** Says whether the call was kept. */
  boolean onCell(CellLoop loop, int index, double x, double y, Object value) {
    cells = loop;
    int before = failures;
    call(LuaRandom.key(runKey, index), NO_ENTITY, x, y, value, null);
    return failures == before;
  }

  void onPair(int first, Query firstQuery, int second, Query secondQuery) {
    long id = state.store().id(first);
    long key = LuaRandom.key(LuaRandom.key(runKey, id), state.store().id(second));
    call(
        key,
        id,
        context.argument(first, firstQuery),
        context.argument(second, secondQuery),
        null,
        null);
  }

  /** Calls it on three or four entities. */
  void onTuple(int[] rows, Query query) {
    long key = runKey;
    for (int row : rows) {
      key = LuaRandom.key(key, state.store().id(row));
    }
    call(
        key,
        state.store().id(rows[0]),
        context.argument(rows[0], query),
        context.argument(rows[1], query),
        context.argument(rows[2], query),
        rows.length > 3 ? context.argument(rows[3], query) : null);
  }

  private void call(
      long key,
      long entity,
      @Nullable Object a,
      @Nullable Object b,
      @Nullable Object c,
      @Nullable Object d) {
    int mark = context.beginCall(undoable);
    lua.setRandomKey(key);
    if (undoable) {
      callUndoably(mark, entity, a, b, c, d);
      return;
    }
    try {
      invoke(a, b, c, d);
      context.endCall(mark);
      if (specialized != null && specialized.rejection() != null) {
        refuse(a, specialized.rejection(), entity);
        specialized.clearRejection();
        outOfSteps |= lua.stepsLeft() <= 0;
      } else {
        answer(a);
      }
    } catch (LuaException failure) {
      throw locate(failure, entity);
    }
  }

  private void answer(@Nullable Object argument) {
    if (argument instanceof Event event && event.call()) {
      answer(event, new Answer(returned, null));
    }
  }

  private void answer(Event event, Answer answer) {
    onceKept.accept(() -> runner.report().answer(event, answer));
  }

  /** Reports a call's failure. Only a caller hears of a rejection. */
  private void refuse(@Nullable Object argument, LuaException failure, long entity) {
    Event call = argument instanceof Event event && event.call() ? event : null;
    if (call == null && failure instanceof Rejection) {
      return;
    }
    Problem problem = locate(failure, entity).problem();
    if (!(failure instanceof Rejection)) {
      problem = runner.skipped(system, problem);
    }
    if (call != null) {
      answer(call, new Answer(null, problem));
    }
  }

  private void callUndoably(
      int mark,
      long entity,
      @Nullable Object a,
      @Nullable Object b,
      @Nullable Object c,
      @Nullable Object d) {
    long before = lua.stepsLeft();
    long allowed = Math.min(before, runner.steps().cap());
    if (allowed < before) {
      lua.setStepsLeft(allowed);
    }
    LuaException failure = attempt(mark, entity, a, b, c, d);
    boolean forgiven = false;
    if (failure != null) {
      forgiven =
          failure instanceof BudgetExceeded && runner.steps().forgive(allowed - lua.stepsLeft());
      outOfSteps = !forgiven && before <= allowed - lua.stepsLeft();
    }
    if (allowed < before || forgiven) {
      lua.setStepsLeft(forgiven ? before : before - (allowed - lua.stepsLeft()));
    }
  }

  /**
   * Makes a call. If it fails, undoes and reports it, and returns the failure. Specialized code may
   * only reject.
   */
  private @Nullable LuaException attempt(
      int mark,
      long entity,
      @Nullable Object a,
      @Nullable Object b,
      @Nullable Object c,
      @Nullable Object d) {
    int depth = state.depth();
    state.begin();
    LuaException failure;
    try {
      invoke(a, b, c, d);
      failure = rejection();
      if (failure == null) {
        context.endCall(mark);
        context.keepCall();
        state.release();
        answer(a);
        return null;
      }
    } catch (LuaException thrown) {
      if (specialized != null) {
        throw thrown;
      }
      failure = thrown;
    }
    state.rollBackTo(depth);
    failures++;
    lua.undoCall();
    context.undoCall(mark);
    if (specialized != null) {
      specialized.resume();
    }
    refuse(a, failure, entity);
    if (failure instanceof BudgetExceeded over) {
      overran = true;
      if (over.kind() == BudgetExceeded.Kind.KEPT_BYTES
          && a instanceof Event event
          && runner.senderSteps != null) {
        runner.senderSteps.keptTooMuch(event);
      }
    }
    return failure;
  }

  private @Nullable Rejection rejection() {
    return specialized == null ? null : specialized.rejection();
  }

  private void invoke(
      @Nullable Object a, @Nullable Object b, @Nullable Object c, @Nullable Object d) {
    if (a == null) {
      lua.call(function, dt);
    } else if (a instanceof Event event) {
      Object given = specialized == null ? context.argument(event) : specialized.argumentFor(event);
      Object result = lua.call(function, given, dt);
      returned = event.call() && rejection() == null ? context.answer(result) : null;
    } else if (b == null) {
      lua.call(function, a, dt);
    } else if (c == null) {
      lua.call(function, a, b, dt);
    } else if (d == null) {
      Object result = lua.call(function, a, b, c, dt);
      if (cells != null) {
        cells.take(result);
      }
    } else {
      lua.call(function, a, b, c, d, dt);
    }
  }

  private HatcheryException locate(LuaException failure, long entity) {
    HatcheryException located =
        ScriptErrors.toEngine(failure, state.properties().settings().limits());
    if (cells != null) {
      return located.with(cells::locate);
    }
    return entity == NO_ENTITY ? located : located.with(problem -> problem.withEntity(entity));
  }
}
