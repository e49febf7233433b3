package dev.hatchery.engine.jit;

import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * Does long work that the JIT should compile once, and not into each caller. JDK 17 inlines any
 * call that has run a hundred times, however rare it is beside its callers' other work. A chain of
 * callers then takes seconds to compile, and a short simulation is over before its hot code is
 * ready.
 *
 * <p>No public annotation forbids inlining, but HotSpot keeps an exception class's methods out of
 * line. That is the only reason why this is one: it is never made or thrown.
 */
public final class OutOfLine extends Throwable {
  private static final long serialVersionUID = 1;

  private OutOfLine() {}

  public static void run(Runnable work) {
    work.run();
  }

  public static <T> T get(Supplier<T> work) {
    return work.get();
  }

  public static long getAsLong(LongSupplier work) {
    return work.getAsLong();
  }
}
