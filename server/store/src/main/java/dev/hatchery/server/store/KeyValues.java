package dev.hatchery.server.store;

import java.util.SortedMap;

/** A few durable strings, shared by all servers on a store. Thread-safe; calls block. */
public interface KeyValues {
  /** Returns the value that is kept: the earlier one if there was one. */
  String putIfAbsent(String key, String value);

  void put(String key, String value);

  void remove(String key);

  /** The entries whose keys start with a prefix, under their whole keys. */
  SortedMap<String, String> list(String prefix);
}
