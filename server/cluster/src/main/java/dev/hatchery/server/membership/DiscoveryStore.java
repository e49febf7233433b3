package dev.hatchery.server.membership;

import java.util.SortedMap;

/** A few strings that all nodes can read and write, in or out of a cluster. Calls may block. */
public interface DiscoveryStore {
  /** Returns the value that is kept: the earlier one if there was one. */
  String putIfAbsent(String key, String value);

  void put(String key, String value);

  void remove(String key);

  SortedMap<String, String> list(String prefix);
}
