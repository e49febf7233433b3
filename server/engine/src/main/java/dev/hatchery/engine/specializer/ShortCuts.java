package dev.hatchery.engine.specializer;

import static org.objectweb.asm.Opcodes.*;

import dev.hatchery.engine.site.SpecializedRun;
import dev.hatchery.engine.specializer.bytecode.Assembler;
import dev.hatchery.engine.storage.ColumnCache;
import dev.hatchery.engine.storage.ColumnKey;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Compiles the usual case of a field's read or write in line, ahead of the call that does all
 * cases. The JIT then learns at each place whether that call is ever made, and a loop with no calls
 * left keeps its arrays in registers. Compact code does without.
 */
final class ShortCuts {
  private final Compilation pass;
  private final boolean compact;

  /** The columns that a system uses of its own entity, and whether it writes numbers there. */
  private final Map<ColumnKey, Boolean> own = new LinkedHashMap<>();

  private int ownRow = StoredPath.NO_LOCAL;

  ShortCuts(Compilation pass, boolean compact) {
    this.pass = pass;
    this.compact = compact;
  }

  boolean areTaken() {
    return !compact;
  }

  /** Says which local has the row that the system is called on, a page's worth at a time. */
  void setOwnRow(int row) {
    ownRow = row;
  }

  /** The columns to ready for each such page. */
  List<SpecializedRun.OwnColumn> ownColumns() {
    return own.entrySet().stream()
        .map(
            entry ->
                new SpecializedRun.OwnColumn(pass.sites.column(entry.getKey()), entry.getValue()))
        .toList();
  }

  /** Jumps if the row has a number there, which is then in the local. */
  void peek(ColumnKey key, int row, int cell, Assembler.Target found) {
    Assembler code = pass.code;
    Assembler.Target missed = unlessViewed(key);
    pushColumn(key, row);
    code.call(ColumnCache.class, isOwn(key, row, false) ? "peekOwn" : "peek");
    jumpIfNumber(cell, found);
    code.place(missed);
  }

  /** Takes a double into the local, and jumps unless it is NaN. */
  void jumpIfNumber(int local, Assembler.Target target) {
    Assembler code = pass.code;
    code.store(DSTORE, local);
    code.load(DLOAD, local);
    code.instruction(DUP2);
    code.instruction(DCMPL);
    code.jump(IFEQ, target);
  }

  /** A number, from the column or else from code that pushes it. */
  Value readNumber(ColumnKey key, int row, Runnable otherwise) {
    Assembler.Target end = new Assembler.Target();
    int cell = pass.code.newLocals(2);
    if (!compact) {
      peek(key, row, cell, end);
    }
    otherwise.run();
    pass.code.store(DSTORE, cell);
    pass.code.place(end);
    return pass.coerce.inLocal(cell);
  }

  /** Stores a settled number over a number, at that cost, or else runs the other code. */
  void writeNumber(ColumnKey key, int row, Value number, int steps, Runnable otherwise) {
    if (compact) {
      otherwise.run();
      return;
    }
    Assembler.Target missed = unlessViewed(key);
    pushColumn(key, row);
    pass.coerce.pushNumber(number);
    pass.code.call(ColumnCache.class, isOwn(key, row, true) ? "tryOwnNumber" : "tryNumber");
    chargeOrElse(steps, missed, otherwise);
  }

  /** Takes whether a short cut worked, and then charges for it or else runs the other code. */
  void chargeOrElse(int steps, Assembler.Target missed, Runnable otherwise) {
    Assembler code = pass.code;
    Assembler.Target end = new Assembler.Target();
    if (steps == 0) {
      code.jump(IFNE, end);
    } else {
      code.jump(IFEQ, missed);
      code.charge(steps);
      code.jump(GOTO, end);
    }
    code.place(missed);
    otherwise.run();
    code.place(end);
  }

  void pushColumn(ColumnKey key, int row) {
    pass.code.constant(pass.sites.column(key));
    pass.code.load(ILOAD, row);
  }

  /** A member's column is out of date while its field has a view. */
  private Assembler.Target unlessViewed(ColumnKey key) {
    Assembler.Target missed = new Assembler.Target();
    if (key.member() != null) {
      pass.code.run();
      pass.code.call(SpecializedRun.class, "hasViews");
      pass.code.jump(IFNE, missed);
    }
    return missed;
  }

  private boolean isOwn(ColumnKey key, int row, boolean writes) {
    if (row == ownRow) {
      own.merge(key, writes, Boolean::logicalOr);
    }
    return row == ownRow;
  }
}
