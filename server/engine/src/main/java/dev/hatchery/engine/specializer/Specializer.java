package dev.hatchery.engine.specializer;

import static java.util.Objects.requireNonNull;
import static org.objectweb.asm.Opcodes.*;

import dev.hatchery.engine.model.Query;
import dev.hatchery.engine.model.SystemDef;
import dev.hatchery.engine.model.Tags;
import dev.hatchery.engine.site.NamedKeySite;
import dev.hatchery.engine.site.SpecializedRun;
import dev.hatchery.engine.specializer.bytecode.Assembler;
import dev.hatchery.engine.specializer.bytecode.CannotSpecialize;
import dev.hatchery.engine.specializer.bytecode.HeldPage;
import dev.hatchery.engine.specializer.bytecode.SpecializedCode;
import dev.hatchery.engine.specializer.operand.Activation;
import dev.hatchery.engine.specializer.operand.Facts;
import dev.hatchery.engine.specializer.operand.PassState;
import dev.hatchery.engine.specializer.operand.Results;
import dev.hatchery.engine.specializer.operand.Value;
import dev.hatchery.lua.runtime.LuaClosure;
import dev.hatchery.lua.runtime.LuaThreads;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.LimitExceededException;

/** Makes passes over a system until one is sound, and puts the loop of its calls around it. */
final class Specializer {
  private static final int MAX_PASSES = 24;

  /** No larger function could fit one method. */
  private static final int MAX_FUNCTION_SIZE = 4000;

  /** How much to put in line: no larger function than that, and which short cuts. */
  private record Effort(int maxInlineSize, ShortCuts.Style style) {}

  /** Code that comes out too long tries the next. */
  private static final List<Effort> EFFORTS =
      List.of(
          new Effort(600, ShortCuts.Style.HELD_PAGES),
          new Effort(600, ShortCuts.Style.COLUMNS),
          new Effort(600, ShortCuts.Style.COMPACT),
          new Effort(150, ShortCuts.Style.COMPACT),
          new Effort(40, ShortCuts.Style.COMPACT),
          new Effort(0, ShortCuts.Style.COMPACT));

  /**
   * A sound pass's code, and what its runs need. It does not keep the pass, which is large and has
   * one of a world's events.
   */
  record Compiled(
      SpecializedCode code,
      SpecializedRun.Parts parts,
      List<PassState.Guessed> guesses,
      Map<NamedKeySite, Object> namedKeys,
      boolean hasLoops) {
    Compiled(Compilation pass) {
      this(
          pass.code.instantiate(),
          new SpecializedRun.Parts(
              pass.sites.all,
              pass.sites.columns.values(),
              pass.shortCuts.ownWrittenColumns(),
              pass.shortCuts.columnsWrittenAnywhere()),
          pass.guesses,
          pass.sites.namedKeys,
          pass.loops.any);
    }
  }

  private final Compilation.Setting setting;
  private final LuaClosure function;
  private final SystemDef system;

  /** Whether a pass of the present effort has written any code several times over. */
  private boolean repeated;

  private Specializer(Compilation.Setting setting, LuaClosure function, SystemDef system) {
    this.setting = setting;
    this.function = function;
    this.system = system;
  }

  /** Null if the system has to stay in the general tier. */
  static @Nullable Compiled compile(
      Compilation.Setting setting, LuaClosure function, SystemDef system) {
    // Compiling recurses as deep as the script's syntax does.
    return function.tree().size() <= MAX_FUNCTION_SIZE
            && !setting.feedback().hasLargeExpression(function.tree())
        ? LuaThreads.<@Nullable Compiled>call(new Specializer(setting, function, system)::attempt)
        : null;
  }

  /** Whether the code takes rows, many at a time, and not the arguments of one call. */
  static boolean takesRows(SystemDef system) {
    Query query = system.query();
    return query != null
        && !mayTakeDeleted(system)
        && system.against() == null
        && system.combine() == 1;
  }

  private static boolean mayTakeDeleted(SystemDef system) {
    return system.takesRemoved() || system.when() == SystemDef.When.LEFT;
  }

  private @Nullable Compiled attempt() {
    boolean mayRepeat = true;
    for (int next = 0; next < EFFORTS.size(); mayRepeat = false) {
      repeated = false;
      try {
        return converge(EFFORTS.get(next), mayRepeat);
      } catch (CannotSpecialize e) {
        if (!e.tooLong && !repeated) {
          return null;
        }
      } catch (LimitExceededException tooManyFrames) {
        // The same as too long.
      }
      // Repeated code is the first thing to give up. It is long, and its constants can make a
      // certain failure of what would only be a guess.
      next += repeated ? 0 : 1;
    }
    return null;
  }

  private Compiled converge(Effort effort, boolean mayRepeat) {
    Facts facts = new Facts();
    boolean hasRoom = true;
    for (int i = 0; i < MAX_PASSES; i++) {
      Compilation pass = new Compilation(setting, effort.maxInlineSize, effort.style, mayRepeat);
      if (!hasRoom) {
        pass.code.copyNoLoops();
      }
      setting.assumptions().beginPass();
      try {
        generate(pass, facts);
      } catch (CannotSpecialize e) {
        if (!e.isAvoidable) {
          throw e;
        }
        continue;
      } finally {
        repeated |= pass.hasRepeatedCode();
      }
      if (pass.isSound()) {
        try {
          return new Compiled(pass);
        } catch (CannotSpecialize tooLong) {
          if (!pass.code.hasCopiedLoops()) {
            throw tooLong;
          }
          // Second copies of loops are worth less than what the next effort gives up.
          hasRoom = false;
        }
      }
    }
    throw new CannotSpecialize("takes too many passes", true);
  }

  private void generate(Compilation pass, Facts facts) {
    Assembler code = pass.code;
    code.run();
    code.call(SpecializedRun.class, "dt");
    Value dt = pass.coerce.keepNumber();
    pass.world.begin();
    pass.resources.begin(
        facts.at(system, 0, ResourceCompiler.Summed.class, ResourceCompiler.Summed::new));
    Activation main = new Activation(function.tree(), facts, function, null, null);
    Query query = system.query();
    if (query == null || !takesRows(system)) {
      List<Value> arguments = arguments(pass, main);
      arguments.add(dt);
      boolean gives = system.grid() != null || !system.on().isEmpty();
      Results results =
          pass.calls.enter(main, new Results(arguments, Results.NO_TAIL), gives ? 1 : 0);
      if (gives) {
        Value result = pass.coerce.nth(results, 0);
        code.run();
        pass.coerce.pushBoxed(result);
        code.call(SpecializedRun.class, "give");
      }
    } else {
      callOnRows(pass, main, query, dt);
    }
  }

  /** The rows are all in one page, unless their order is random. */
  private void callOnRows(Compilation pass, Activation main, Query query, Value dt) {
    Assembler code = pass.code;
    Facts facts = main.facts;
    Assembler.Target hold = new Assembler.Target();
    Assembler.Target done = new Assembler.Target();
    code.run();
    code.call(SpecializedRun.class, "rows");
    int rows = code.keep(ASTORE);
    code.push(0);
    int call = code.keep(ISTORE);
    HeldPage page = pass.shortCuts.pageOf(system, facts);
    int row = page.row;
    pass.loops.depth++;
    code.place(hold);
    code.load(ALOAD, rows);
    code.push(0);
    code.instruction(IALOAD);
    code.store(ISTORE, row);
    page.hold();
    code.loopWithoutCalls(
        () -> page.jumpIfStale(hold),
        top -> {
          code.load(ILOAD, call);
          code.load(ILOAD, Assembler.CALLS);
          code.jump(IF_ICMPGE, done);
          page.jumpIfStale(hold);
          code.load(ALOAD, rows);
          code.load(ILOAD, call);
          code.instruction(IALOAD);
          code.store(ISTORE, row);
          code.increment(call);
          page.advance();
          callOnRow(
              pass, main, page, List.of(new Value.Row(row, false, query.readOnly()), dt), top);
        });
    code.place(done);
  }

  /** Makes the call on the page's row if that still matches, and jumps to the top. */
  private void callOnRow(
      Compilation pass,
      Activation main,
      HeldPage page,
      List<Value> arguments,
      Assembler.Target top) {
    Assembler code = pass.code;
    int row = page.row;
    Assembler.Target matches = new Assembler.Target();
    page.jumpIfNotRetagged(matches);
    code.run();
    code.load(ILOAD, row);
    code.call(SpecializedRun.class, "matches");
    code.jump(IFEQ, top);
    code.place(matches);
    Facts.Flag draws = main.facts.flag(system);
    if (draws.set) {
      code.run();
      code.load(ILOAD, row);
      code.call(SpecializedRun.class, "seed");
    }
    Runnable body = () -> pass.calls.enter(main, new Results(arguments, Results.NO_TAIL), 0);
    if (system.order() == SystemDef.Order.ID) {
      pass.shortCuts.setOwnRow(row);
      pass.shortCuts.inPage(page, body);
    } else {
      body.run();
    }
    if (pass.draws) {
      pass.raise(draws);
    }
    // The calls are few enough to check the budget after the last.
    code.run();
    code.call(SpecializedRun.class, "hasViews");
    code.jump(IFEQ, top);
    code.run();
    code.call(SpecializedRun.class, "endCall");
    code.jump(GOTO, top);
  }

  /**
   * What one call is given before {@code dt}: an event, a deleted entity, several, a cell, or
   * nothing.
   */
  private List<Value> arguments(Compilation pass, Activation main) {
    List<Value> arguments = new ArrayList<>();
    Query query = system.query();
    Query against = system.against();
    Value event = setting.event() == null ? null : pass.events.argument(setting.event(), main);
    if (event != null) {
      arguments.add(event);
    } else if (!system.on().isEmpty() || mayTakeDeleted(system)) {
      pushArgument(pass, 0, "argument");
      arguments.add(pass.coerce.keepBoxed());
    } else if (system.grid() != null) {
      boolean isBool = requireNonNull(setting.grids().get(system.grid())).isBool();
      for (int i = 0; i < 3; i++) {
        boolean boxed = i == 2 && isBool;
        pushArgument(pass, i, boxed ? "argument" : "argumentNumber");
        arguments.add(boxed ? pass.coerce.keepBoxed() : pass.coerce.keepNumber());
      }
    } else if (query != null) {
      for (int i = 0; i < (against != null ? 2 : system.combine()); i++) {
        Tags readOnly = (i == 1 && against != null ? against : query).readOnly();
        pushArgument(pass, i, "argumentRow");
        arguments.add(new Value.Row(pass.code.keep(ISTORE), false, readOnly));
      }
    }
    return arguments;
  }

  private static void pushArgument(Compilation pass, int index, String method) {
    pass.code.run();
    pass.code.push(index);
    pass.code.call(SpecializedRun.class, method);
  }
}
