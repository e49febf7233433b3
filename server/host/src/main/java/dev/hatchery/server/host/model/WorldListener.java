package dev.hatchery.server.host.model;

/** Follows a world. Calls come in order, on a thread that all worlds share: they must be quick. */
public interface WorldListener {
  /** Called once a commit is durable, and before its writer hears so. */
  void committed(Commit commit);

  /** The last call. */
  void closed(CloseReason why);
}
