package dev.hatchery.server.host.memory;

import dev.hatchery.server.config.ServerLimits;

/**
 * Every server-wide account of memory. Each of the first three counts its holders against limits of
 * its own. What none of them counts, such as a running script, is caught by the {@link Heap}.
 * Thread-safe.
 */
public final class ServerMemory {
  private final MemoryBudget worlds;
  private final StreamMemory streams;
  private final Capacity requests;
  private final Heap heap = new Heap();

  public ServerMemory(ServerLimits limits) {
    worlds = new MemoryBudget(limits);
    streams = new StreamMemory(limits);
    requests = new Capacity(limits);
  }

  /** Worlds, their temporary copies, printed lines, and history kept on the heap. */
  public MemoryBudget worlds() {
    return worlds;
  }

  /** State held for subscribers, and sockets' buffers. */
  public StreamMemory streams() {
    return streams;
  }

  /** HTTP requests in progress, and their bodies. */
  public Capacity requests() {
    return requests;
  }

  public Heap heap() {
    return heap;
  }
}
