package dev.hatchery.server.host.model;

/** A listener's registration with a world. */
public interface ListenerRegistration extends AutoCloseable {
  /** Stops the calls, though one that is under way may still finish. */
  @Override
  void close();
}
