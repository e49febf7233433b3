package dev.hatchery.server.host;

import dev.hatchery.server.store.StoreException;
import dev.hatchery.server.store.WorldStore;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;

/** Stands between a host and a real store, to fail its calls or hold up its commits. */
final class FaultyStore {
  /** Whether a failing call has its effect all the same, as when only the answer is lost. */
  enum Timing {
    BEFORE,
    AFTER
  }

  private record Fault(Predicate<String> strikes, Timing timing) {}

  private static final Fault NONE = new Fault(call -> false, Timing.BEFORE);

  private final WorldStore real;
  private final List<List<?>> commits = new CopyOnWriteArrayList<>();
  private volatile Fault fault = NONE;
  private volatile Object connection = new Object();
  private volatile CompletableFuture<Void> gate = CompletableFuture.completedFuture(null);

  FaultyStore(WorldStore real) {
    this.real = real;
  }

  /** A view of the store, which works until the next {@link #cutOff}. */
  WorldStore store() {
    Object mine = connection;
    return (WorldStore)
        Proxy.newProxyInstance(
            WorldStore.class.getClassLoader(),
            new Class<?>[] {WorldStore.class},
            (proxy, method, arguments) -> call(mine, method, arguments));
  }

  /** Fails the calls whose method names a condition picks. */
  void fail(Predicate<String> strikes, Timing timing) {
    fault = new Fault(strikes, timing);
  }

  void cutOff() {
    connection = new Object();
    gate.complete(null);
  }

  void holdCommits() {
    commits.clear();
    gate = new CompletableFuture<>();
  }

  /** The appends of each commit that has reached the store since {@link #holdCommits}. */
  List<List<?>> commits() {
    return commits;
  }

  void mend() {
    fault = NONE;
    gate.complete(null);
  }

  private Object call(Object through, Method method, Object[] arguments) throws Throwable {
    String name = method.getName();
    if (name.equals("isOnHeap") || name.equals("equals")) {
      // Even a store in memory outlives its hosts here, as a disk would.
      return false;
    }
    if (name.equals("hashCode")) {
      return real.hashCode();
    }
    if (name.equals("append") && (!gate.isDone() || commits.size() == 1)) {
      commits.add((List<?>) arguments[0]);
      gate.join();
    }
    Fault current = fault;
    boolean strikes = current.strikes().test(name);
    if (!through.equals(connection) || (strikes && current.timing() == Timing.BEFORE)) {
      throw new StoreException(name + " failed");
    }
    try {
      Object result = method.invoke(real, arguments);
      if (strikes) {
        throw new StoreException("the answer to " + name + " was lost");
      }
      return result;
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }
}
