package dev.hatchery.server.host;

/** Which worlds one node of a cluster should serve. The answers change as nodes come and go. */
public interface Placement {
  /** The address at which clients reach this node. */
  String node();

  /** Must be quick. It may be wrong for a while: the store's epochs keep that harmless. */
  boolean owns(String world);

  /** Whether this node is in the cluster, and knows where the other worlds are. */
  boolean isSettled();
}
