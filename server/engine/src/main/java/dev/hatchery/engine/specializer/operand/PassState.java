package dev.hatchery.engine.specializer.operand;

import static org.objectweb.asm.Opcodes.*;

import dev.hatchery.engine.specializer.bytecode.Assembler;
import dev.hatchery.engine.specializer.bytecode.CannotSpecialize;
import dev.hatchery.engine.specializer.speculation.Guess;
import dev.hatchery.engine.specializer.speculation.KnownFields;
import dev.hatchery.engine.specializer.speculation.Uses;
import dev.hatchery.engine.specializer.speculation.Writes;
import dev.hatchery.lua.runtime.LuaState;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The code and the findings of one pass over a system. A pass relies on {@link Facts}. When it
 * finds one too hopeful it weakens that fact and carries on, but its code is then thrown away.
 */
public abstract class PassState {
  /** One guess that the code makes. */
  public record Guessed(Guess guess, Object node) {}

  /** Bounds the time of a pass, whose code would by now be far too long. */
  private static final int MAX_NODES = 5000;

  public final Assembler code = new Assembler();
  public final Coercions coerce = new Coercions(this);

  /** By their numbers. */
  public final List<Guessed> guesses = new ArrayList<>();

  /** Whether the code may call {@code math.random}. */
  public boolean draws;

  public final Writes writes = new Writes();
  public final KnownFields<Value> numbers = new KnownFields<>(writes);

  private boolean weakened;

  /** Whether some value is to be read in another way by the next pass. */
  private boolean misread;

  private int nodes;
  private int region;
  private int jumps;
  private int lastNumber;

  /** Pushes the view that the general tier would hold for a stored value. */
  protected abstract void pushView(StoredPath path);

  /** Whether all that this pass relied on was true. */
  public boolean isSound() {
    return !weakened;
  }

  /** Says that a fact has changed, if it has. */
  public void learnt(boolean news) {
    weakened |= news;
  }

  public void raise(Facts.Flag flag) {
    learnt(!flag.set);
    flag.set = true;
  }

  public void escapes(Allocation allocation) {
    learnt(!allocation.escapes);
    allocation.escapes = true;
  }

  /** Notes what is done with a value, for the read that it came from. */
  public void use(Value value, int kinds) {
    Uses uses = usesOf(value);
    boolean news = uses != null && uses.add(kinds);
    misread |= news;
    learnt(news);
  }

  private static @Nullable Uses usesOf(Value value) {
    if (value instanceof Value.Boxed boxed) {
      return boxed.uses();
    }
    return value instanceof Value.Mixed mixed
        ? mixed.uses()
        : value instanceof StoredPath path ? path.uses() : null;
  }

  /** The number by which the code reports that guess as wrong. The node outlives the pass. */
  public int guess(Guess guess, Object node) {
    for (int i = guesses.size() - 1; i >= 0; i--) {
      if (guesses.get(i).guess == guess && guesses.get(i).node == node) {
        return i;
      }
    }
    guesses.add(new Guessed(guess, node));
    return guesses.size() - 1;
  }

  /** Calls a method whose last parameter is the number of a guess. */
  public void check(Class<?> owner, String method, int guess) {
    code.push(guess);
    code.call(owner, method);
  }

  /** Calls a method of the runtime that takes the state last, and runs no Lua. */
  public void callRuntime(Class<?> owner, String method) {
    code.load(ALOAD, Assembler.LUA);
    code.call(owner, method);
  }

  /** The same for one that may run any Lua, as a metamethod does. */
  public void callGeneral(Class<?> owner, String method) {
    callRuntime(owner, method);
    mayRunLua();
  }

  public void mayRunLua() {
    // A read of the wrong kind leads to calls that the next pass may not make.
    if (!misread) {
      draws = true;
      writes.anywhere();
    }
  }

  /** Counts a table or function as made, though no object is. */
  public void skipBirth(long bytes) {
    code.load(ALOAD, Assembler.LUA);
    code.call(LuaState.class, "skipBirth");
    code.allocate(bytes);
  }

  public void countNode() {
    if (++nodes > MAX_NODES) {
      throw new CannotSpecialize("is too long", true);
    }
  }

  /**
   * Names the stretch of code being compiled. Between two points with the same name, all code that
   * also has that name runs exactly once.
   */
  public long stretch() {
    return (long) region << Integer.SIZE | jumps;
  }

  /** Compiles code that may run any number of times, and frees the locals that it took. */
  public void branch(Runnable body) {
    int outer = region;
    int locals = code.localsMark();
    int pinned = code.pinMark();
    region = ++lastNumber;
    int known = numbers.mark();
    body.run();
    numbers.forgetSince(known);
    region = outer;
    code.unpin(pinned);
    code.freeLocals(locals);
  }

  /** Says that the rest of the function may be skipped or repeated. */
  public void mayJump() {
    jumps = ++lastNumber;
  }

  public int jumpsMark() {
    return jumps;
  }

  /** Ends a function, after which its own jumps no longer matter. */
  public void restoreJumps(int mark) {
    jumps = mark;
  }
}
