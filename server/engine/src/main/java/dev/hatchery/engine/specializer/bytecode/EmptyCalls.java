package dev.hatchery.engine.specializer.bytecode;

import dev.hatchery.engine.site.SpecializedRun;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Has the JIT compile code whose rows have loops of their own once, and not once for each loop.
 * HotSpot takes a method whole only after 600 calls, which are 600,000 rows; until then it compiles
 * it anew for an entry at each hot loop, while slow code runs. So a new class is also called with
 * no rows, which does nothing. Thread-safe.
 */
public final class EmptyCalls {
  private static final int ROWS_PER_CALL = 4;

  /** Enough to outlast the wait for the compiler, and a first version that it takes back. */
  private static final int CALLS_PER_CLASS = 1 << 18;

  private static final ClassValue<AtomicInteger> LEFT =
      new ClassValue<>() {
        @Override
        protected AtomicInteger computeValue(Class<?> type) {
          return new AtomicInteger(CALLS_PER_CLASS);
        }
      };

  private EmptyCalls() {}

  /** Makes those that are due before a call on so many rows, which are in the run's buffer. */
  public static void before(SpecializedCode code, SpecializedRun run, int rows) {
    int calls = rows / ROWS_PER_CALL;
    AtomicInteger left = LEFT.get(code.getClass());
    if (left.get() > 0) {
      left.addAndGet(-calls);
      for (int i = 0; i < calls; i++) {
        code.run(run, 0);
      }
    }
  }
}
