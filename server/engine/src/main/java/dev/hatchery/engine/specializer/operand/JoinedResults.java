package dev.hatchery.engine.specializer.operand;

import static org.objectweb.asm.Opcodes.ASTORE;

import java.util.ArrayList;
import java.util.List;

/** Where the results of several returns, or of several functions, come together. */
public final class JoinedResults {
  private static final int UNKNOWN = -1;
  private static final int VARYING = -2;

  /** How many values every way in gives, for a caller that takes them all. */
  private static final class Count {
    int value = UNKNOWN;
  }

  private final PassState pass;
  private final Count count;
  private final boolean takesAll;
  private final List<Join> joins = new ArrayList<>();

  /** Holds the results as the general tier does, if their number varies. */
  private final int packed;

  /** Takes how many values the caller wants, or {@link Results#ALL}. */
  public JoinedResults(PassState pass, Facts facts, Object node, int wanted) {
    this.pass = pass;
    count = facts.at(node, 0, Count.class, Count::new);
    takesAll = wanted == Results.ALL;
    for (int i = 0; i < (takesAll ? count.value : wanted); i++) {
      joins.add(new Join(pass, facts.joinType(node, i)));
    }
    packed = pass.code.newLocals(1);
  }

  /** How many values it needs from each way in. */
  public int wanted() {
    return takesAll ? Results.ALL : joins.size();
  }

  public void add(Results results) {
    if (takesAll) {
      int given = results.hasTail() ? VARYING : results.values().size();
      int joined = count.value == UNKNOWN || count.value == given ? given : VARYING;
      pass.learnt(joined != count.value);
      count.value = joined;
    }
    if (takesAll && count.value == VARYING) {
      pass.coerce.pushResults(results);
      pass.code.store(ASTORE, packed);
      return;
    }
    for (int i = 0; i < joins.size(); i++) {
      joins.get(i).assign(pass.coerce.nth(results, i));
    }
  }

  public Results read() {
    return takesAll && count.value == VARYING
        ? new Results(List.of(), packed)
        : new Results(joins.stream().map(join -> join.read(true)).toList(), Results.NO_TAIL);
  }
}
