package dev.hatchery.engine.kernel;

import dev.hatchery.engine.cell.Cell;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The body of a kernel's loop, as instructions that can be written out more than once. Every value
 * passes through a register, so the operand stack is empty at each jump, and any point can leave
 * the entity.
 */
final class KernelBody {
  /**
   * A whole number of cells from the x (axis 0) or the y of the cell that a system is called on.
   */
  record Offset(int axis, int cells) {
    private static final int MAX_CELLS = 1 << 20;

    /** Null unless the sum is again an offset. */
    @Nullable Offset plus(double more) {
      return more == Math.rint(more) && Math.abs(cells + more) <= MAX_CELLS
          ? new Offset(axis, cells + (int) more)
          : null;
    }
  }

  /** A JVM local that holds a double. */
  static final class Register {
    /** Temporaries are numbered from 0; the others get their place when the loop is written. */
    final int temporary;

    /**
     * The fields whose cell, had it not been a number when the entity began, would make this NaN.
     */
    final Set<Field> taintedBy = new HashSet<>();

    /** Whether it is known not to be -0, which is never stored. */
    boolean neverNegativeZero;

    /** What it is known to be, in a system over cells. */
    @Nullable Offset offset;

    Register(int temporary) {
      this.temporary = temporary;
    }
  }

  /** A place to jump to. */
  static final class Target {
    /** The index of the instruction that places it. */
    int position;
  }

  /** What a value must be for its entity to stay in the kernel. NaN meets none. */
  enum Demand {
    NUMBER(Cell.class, "isNumber"),
    FINITE(CellOps.class, "isStorable"),
    FLOAT(CellOps.class, "fitsFloat");

    final Class<?> owner;
    final String test;

    Demand(Class<?> owner, String test) {
      this.owner = owner;
      this.test = test;
    }
  }

  interface Instruction {
    void writeTo(Emitter out);
  }

  /** Leaves the entity to the general tier. */
  final Target bail = new Target();

  /**
   * Whether this is the version that takes every field and resource for a number. A field is tested
   * once, at the start; or not at all, if it flows into a result that is tested.
   */
  final boolean assumesNumbers;

  /** The fields that flow into a result which is tested for every entity. */
  final Set<Field> testedByResults = new HashSet<>();

  /** The lines at which entities are left to the general tier for an effect. */
  final List<Integer> effectLines = new ArrayList<>();

  /** The most that the tables of one call would take in the general tier. */
  int tableBytes;

  /** The same for its views of stored objects. */
  int viewBytes;

  private final List<Instruction> instructions = new ArrayList<>();
  private int temporaries;
  private int mostTemporaries;

  KernelBody(boolean assumesNumbers) {
    this.assumesNumbers = assumesNumbers;
  }

  void add(Instruction instruction) {
    instructions.add(instruction);
  }

  List<Instruction> instructions() {
    return instructions;
  }

  int size() {
    return instructions.size();
  }

  void truncate(int size) {
    instructions.subList(size, instructions.size()).clear();
  }

  Register temporary() {
    mostTemporaries = Math.max(mostTemporaries, temporaries + 1);
    return new Register(temporaries++);
  }

  int temporariesInUse() {
    return temporaries;
  }

  void freeTemporariesFrom(int first) {
    temporaries = first;
  }

  int mostTemporaries() {
    return mostTemporaries;
  }

  void place(Target target) {
    target.position = size();
    add(out -> out.place(target));
  }

  void jump(Target target) {
    add(out -> out.jump(target));
  }

  void move(Register to, Operand from) {
    add(
        out -> {
          out.push(from);
          out.store(to);
        });
  }

  /** Calls a static method on numbers or cells, and holds its result. */
  Register call(Class<?> owner, String method, List<Operand> arguments) {
    Register result = temporary();
    add(
        out -> {
          arguments.forEach(out::push);
          out.call(owner, method, arguments.size());
          out.store(result);
        });
    return result;
  }

  /** Jumps if a static test of numbers or cells gives that answer. */
  void jumpIf(boolean answer, Class<?> owner, String test, List<Operand> arguments, Target target) {
    add(
        out -> {
          arguments.forEach(out::push);
          out.jumpIf(answer, owner, test, arguments.size(), target);
        });
  }

  void bailUnless(Class<?> owner, String test, Operand... arguments) {
    jumpIf(false, owner, test, List.of(arguments), bail);
  }

  void require(Demand demand, Operand operand) {
    add(out -> out.require(demand, operand));
  }

  void charge(int steps, boolean inLoop) {
    add(out -> out.charge(steps, inLoop));
  }
}
