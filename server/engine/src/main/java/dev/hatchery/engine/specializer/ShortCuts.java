package dev.hatchery.engine.specializer;

import static java.util.Objects.requireNonNull;
import static org.objectweb.asm.Opcodes.*;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.engine.cell.ColumnKey;
import dev.hatchery.engine.site.Checks;
import dev.hatchery.engine.site.SpecializedRun;
import dev.hatchery.engine.specializer.bytecode.Assembler;
import dev.hatchery.engine.specializer.bytecode.HeldPage;
import dev.hatchery.engine.specializer.operand.Coercions;
import dev.hatchery.engine.specializer.operand.Facts;
import dev.hatchery.engine.specializer.operand.StoredPath;
import dev.hatchery.engine.specializer.operand.Value;
import dev.hatchery.engine.storage.ColumnCache;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Compiles the usual case of a field's read or write in line, ahead of the call that does all
 * cases. The JIT then learns at each place whether that call is ever made. The row of a loop around
 * it is reached through a {@link HeldPage}. Compact code does without.
 */
final class ShortCuts {
  /** From the quickest code to the shortest. */
  enum Style {
    HELD_PAGES,
    COLUMNS,
    COMPACT
  }

  private final Compilation pass;
  private final Style style;
  private final boolean compact;

  /** Those of the loops around the code being compiled, by the local with their row. */
  private final Map<Integer, HeldPage> pages = new HashMap<>();

  /** The columns where a system writes numbers or booleans of its own entity. */
  private final Set<ColumnKey> ownWritten = new LinkedHashSet<>();

  /** The same for rows that come in no order. */
  private final Set<ColumnKey> writtenAnywhere = new LinkedHashSet<>();

  private int ownRow = StoredPath.NO_LOCAL;

  ShortCuts(Compilation pass, Style style) {
    this.pass = pass;
    this.style = style;
    compact = style == Style.COMPACT;
  }

  boolean areTaken() {
    return !compact;
  }

  /** The locals of a loop over rows. */
  HeldPage pageOf(Object loop, Facts facts) {
    return new HeldPage(
        pass.code, pass.sites, facts.at(loop, 0, HeldPage.Needs.class, HeldPage.Needs::new));
  }

  /** Compiles the body of a loop whose rows ascend, so that it stays in each page for a while. */
  void inPage(HeldPage page, Runnable body) {
    if (style == Style.HELD_PAGES) {
      pages.put(page.row, page);
    }
    body.run();
    pages.remove(page.row);
    pass.learnt(page.lacksAnything());
  }

  /** Says which local has the row that the system is called on, a page's worth at a time. */
  void setOwnRow(int row) {
    ownRow = row;
  }

  /** Notes a write whose short cut needs a column that has been copied for undo. */
  void expectWrite(ColumnKey key, int row) {
    if (row == ownRow) {
      ownWritten.add(key);
    } else if (!pages.containsKey(row)) {
      writtenAnywhere.add(key);
    }
  }

  /** The columns that may be worth copying whole before a run with a call for most rows. */
  List<ColumnCache> columnsWrittenAnywhere() {
    return writtenAnywhere.stream().map(pass.sites::column).toList();
  }

  /** The columns to copy for undo before each page of the system's own rows. */
  List<ColumnCache> ownWrittenColumns() {
    return ownWritten.stream().map(pass.sites::column).toList();
  }

  /** Jumps if the row has a number there, which is then in the local. */
  void peek(ColumnKey key, int row, int cell, Assembler.Target found) {
    Assembler.Target missed = new Assembler.Target();
    pushCell(key, row, missed);
    jumpIfNumber(cell, found);
    pass.code.place(missed);
  }

  /** Jumps if a field has a number, a boolean, nil or plain text, which is then in the locals. */
  void peekMixed(ColumnKey key, int row, int cell, int other, Assembler.Target found) {
    Assembler code = pass.code;
    Assembler.Target missed = new Assembler.Target();
    Assembler.Target notText = new Assembler.Target();
    pass.coerce.pushNumberMark();
    code.store(ASTORE, other);
    pushCell(key, row, missed);
    jumpIfNumber(cell, found);
    code.load(DLOAD, cell);
    code.call(Cell.class, "isPlainText");
    code.jump(IFEQ, notText);
    int references = held(key, row, HeldPage.Part.REFERENCES);
    if (references == HeldPage.NONE) {
      pushColumn(key, row);
      code.call(ColumnCache.class, "peekReference");
    } else {
      page(row).pushPlace(references);
      code.instruction(AALOAD);
    }
    code.instruction(DUP);
    code.store(ASTORE, other);
    code.jump(IFNONNULL, found);
    code.place(notText);
    code.load(DLOAD, cell);
    code.call(Checks.class, "truthOrNil");
    code.instruction(DUP);
    code.store(ASTORE, other);
    pass.coerce.pushNumberMark();
    code.jump(IF_ACMPNE, found);
    code.place(missed);
  }

  /** Pushes the row's cell, or a NaN that is none; or else jumps. */
  private void pushCell(ColumnKey key, int row, Assembler.Target missed) {
    jumpIfViewed(key, missed);
    int cells = held(key, row, HeldPage.Part.CELLS);
    if (cells == HeldPage.NONE) {
      pushColumn(key, row);
      pass.code.call(ColumnCache.class, "peek");
    } else {
      page(row).jumpIfStale(missed);
      page(row).pushPlace(cells);
      pass.code.instruction(DALOAD);
    }
  }

  /**
   * Pushes the row's archetype or a number that is none, or else jumps; false if it did neither.
   */
  boolean pushArchetype(int row, Assembler.Target missed) {
    int archetypes = pages.containsKey(row) ? page(row).archetypes() : HeldPage.NONE;
    if (archetypes == HeldPage.NONE) {
      return false;
    }
    page(row).jumpIfStale(missed);
    page(row).pushPlace(archetypes);
    pass.code.instruction(IALOAD);
    return true;
  }

  /** Takes a double into the local, and jumps unless it is NaN. */
  void jumpIfNumber(int local, Assembler.Target target) {
    pass.code.instruction(DUP2);
    pass.code.store(DSTORE, local);
    jumpIfNumber(true, target);
  }

  /** Takes a double. With {@code ==} for the test, the processor would need two jumps. */
  private void jumpIfNumber(boolean when, Assembler.Target target) {
    pass.code.instruction(DUP2);
    pass.code.instruction(DCMPL);
    pass.code.jump(when ? IFGE : IFLT, target);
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
    return Coercions.withNoNegativeZero(pass.coerce.inLocal(cell));
  }

  /**
   * Stores a settled number over a number, at that cost, or else runs the other code. It takes a
   * mixed value too.
   */
  void writeNumber(ColumnKey key, int row, Value value, int steps, Runnable otherwise) {
    if (compact) {
      otherwise.run();
      return;
    }
    Assembler code = pass.code;
    Assembler.Target missed = new Assembler.Target();
    Value number = value;
    if (value instanceof Value.Mixed mixed) {
      code.load(ALOAD, mixed.other());
      pass.coerce.pushNumberMark();
      code.jump(IF_ACMPNE, missed);
      number = pass.coerce.inLocal(mixed.number());
    }
    expectWrite(key, row);
    int cells = held(key, row, HeldPage.Part.CELLS);
    int writable = held(key, row, HeldPage.Part.IS_WRITABLE);
    if (cells == HeldPage.NONE || writable == HeldPage.NONE) {
      jumpIfViewed(key, missed);
      pushColumn(key, row);
      pass.coerce.pushNumber(pass.operators.asStored(number));
      code.call(ColumnCache.class, "tryNumber");
    } else {
      if (key.member() == null && pass.numbers.get(row, key.field()) != null) {
        page(row).jumpIfStale(missed);
      } else {
        pushCell(key, row, missed);
        jumpIfNumber(false, missed);
      }
      code.load(ILOAD, writable);
      code.jump(IFEQ, missed);
      page(row).pushPlace(cells);
      pass.coerce.pushNumber(pass.operators.asStored(number));
      code.call(ColumnCache.class, "tryStore");
    }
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
  private void jumpIfViewed(ColumnKey key, Assembler.Target missed) {
    if (key.member() != null) {
      pass.code.run();
      pass.code.call(SpecializedRun.class, "hasViews");
      pass.code.jump(IFNE, missed);
    }
  }

  private int held(ColumnKey key, int row, HeldPage.Part part) {
    return pages.containsKey(row) ? page(row).local(key, part) : HeldPage.NONE;
  }

  private HeldPage page(int row) {
    return requireNonNull(pages.get(row));
  }
}
