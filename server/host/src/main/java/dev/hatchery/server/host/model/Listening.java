package dev.hatchery.server.host.model;

/** A listener's hold on a world. */
public interface Listening extends AutoCloseable {
  /** Stops the calls, though one that is under way may still finish. */
  @Override
  void close();
}
