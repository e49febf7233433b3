package dev.hatchery.engine.specializer.bytecode;

import static org.objectweb.asm.Opcodes.*;

import dev.hatchery.engine.cell.ColumnKey;
import dev.hatchery.engine.script.MatchCursor;
import dev.hatchery.engine.site.SiteTable;
import dev.hatchery.engine.storage.ColumnCache;
import dev.hatchery.engine.storage.Page;
import dev.hatchery.engine.storage.Rows;
import dev.hatchery.engine.storage.RunTracker;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/**
 * The arrays of the page that a loop over rows is in, held in JVM locals. The JIT would not keep
 * them there by itself in a loop that ever makes a call.
 *
 * <p>Any call may replace a column. So each use first compares {@link RunTracker#columnChanges}
 * with what it was, and the JIT drops all but the first comparison after each call.
 */
public final class HeldPage {
  /** For an array that is not held. */
  public static final int NONE = -1;

  /** More would only be spilled to the stack. */
  private static final int MAX_COLUMNS = 12;

  /** What can be held of a column, by the method of {@link ColumnCache} that gives it. */
  public enum Part {
    CELLS("cellsAround", ASTORE),
    REFERENCES("referencesAround", ASTORE),
    IS_WRITABLE("isWritableAround", ISTORE);

    private final String method;
    private final int store;

    Part(String method, int store) {
      this.method = method;
      this.store = store;
    }
  }

  private record ColumnPart(ColumnKey key, Part part) {}

  /** What one loop uses of its rows. It lasts from pass to pass. */
  public static final class Needs {
    private final Set<ColumnKey> columns = new HashSet<>();
    private final Set<ColumnPart> parts = new LinkedHashSet<>();
    private boolean archetypes;
  }

  /** The local with the loop's row. */
  public final int row;

  private final Assembler code;
  private final SiteTable sites;
  private final Needs needs;
  private final Map<ColumnPart, Integer> locals = new LinkedHashMap<>();
  private final int archetypes;
  private final int slot;
  private final int page;
  private final int changes;

  public HeldPage(Assembler code, SiteTable sites, Needs needs) {
    this.code = code;
    this.sites = sites;
    this.needs = needs;
    row = code.newLocals(1);
    slot = code.newLocals(1);
    page = code.newLocals(1);
    changes = code.newLocals(1);
    archetypes = needs.archetypes ? code.newLocals(1) : NONE;
    needs.parts.forEach(part -> locals.put(part, code.newLocals(1)));
  }

  /** Whether the loop was found to need more than this holds. */
  public boolean lacksAnything() {
    return needs.parts.size() > locals.size() || (needs.archetypes && archetypes == NONE);
  }

  /** The local with that part of a column, or {@link #NONE}. */
  public int local(ColumnKey key, Part part) {
    ColumnPart wanted = new ColumnPart(key, part);
    if (needs.columns.size() < MAX_COLUMNS || needs.columns.contains(key)) {
      needs.columns.add(key);
      needs.parts.add(wanted);
    }
    return locals.getOrDefault(wanted, NONE);
  }

  /** The local with the page's archetypes, or {@link #NONE}. */
  public int archetypes() {
    needs.archetypes = true;
    return archetypes;
  }

  /** Takes the arrays of the row's page. */
  public void hold() {
    locals.forEach(
        (held, local) -> {
          code.constant(sites.column(held.key));
          code.load(ILOAD, row);
          code.call(ColumnCache.class, held.part.method);
          code.store(held.part.store, local);
        });
    if (archetypes != NONE) {
      code.load(ALOAD, Assembler.TRACKER);
      code.load(ILOAD, row);
      code.call(RunTracker.class, "archetypesAround");
      code.store(ASTORE, archetypes);
    }
    pushChanges();
    code.store(ISTORE, changes);
  }

  /** Comes before a loop that is to {@link #follow} its rows. */
  public void holdNothing() {
    locals.forEach((held, local) -> clear(held.part.store, local));
    if (archetypes != NONE) {
      clear(ASTORE, archetypes);
    }
    clear(ISTORE, changes);
    code.push(Rows.NONE);
    code.store(ISTORE, page);
  }

  private void clear(int store, int local) {
    code.instruction(store == ASTORE ? ACONST_NULL : ICONST_0);
    code.store(store, local);
  }

  /** Moves on to the row's page, in a loop over the {@link MatchCursor} in that local. */
  public void follow(int cursor) {
    Assembler.Target elsewhere = new Assembler.Target();
    Assembler.Target held = new Assembler.Target();
    jumpIfStale(elsewhere);
    pushPage();
    code.load(ILOAD, page);
    code.jump(IF_ICMPEQ, held);
    code.place(elsewhere);
    for (ColumnPart written : locals.keySet()) {
      if (written.part == Part.IS_WRITABLE) {
        code.load(ALOAD, cursor);
        code.constant(sites.column(written.key));
        code.load(ILOAD, row);
        code.call(MatchCursor.class, "expectWrites");
      }
    }
    hold();
    pushPage();
    code.store(ISTORE, page);
    code.place(held);
  }

  /** Moves on to a new row in the page that is held. */
  public void advance() {
    code.load(ILOAD, row);
    code.push(Page.MASK);
    code.instruction(IAND);
    code.store(ISTORE, slot);
  }

  /** Jumps if a column may have been replaced since {@link #hold}. */
  public void jumpIfStale(Assembler.Target target) {
    pushChanges();
    code.load(ILOAD, changes);
    code.jump(IF_ICMPNE, target);
  }

  /** Jumps if it is sure, without a look, that the row has kept its tags all through the run. */
  public void jumpIfNotRetagged(Assembler.Target target) {
    code.load(ILOAD, row);
    code.load(ALOAD, Assembler.TRACKER);
    code.call(RunTracker.class, "lastRetagged");
    code.jump(IF_ICMPGT, target);
  }

  /** Pushes an array that is held, and the row's place in it. */
  public void pushPlace(int array) {
    code.load(ALOAD, array);
    code.load(ILOAD, slot);
  }

  private void pushPage() {
    code.load(ILOAD, row);
    code.push(Page.BITS);
    code.instruction(ISHR);
  }

  private void pushChanges() {
    code.load(ALOAD, Assembler.TRACKER);
    code.getField(RunTracker.class, "columnChanges", int.class);
  }
}
