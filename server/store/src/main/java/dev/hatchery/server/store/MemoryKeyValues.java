package dev.hatchery.server.store;

import java.util.SortedMap;
import java.util.TreeMap;

final class MemoryKeyValues implements KeyValues {
  private final SortedMap<String, String> entries = new TreeMap<>();

  @Override
  public synchronized String putIfAbsent(String key, String value) {
    return entries.computeIfAbsent(key, absent -> value);
  }

  @Override
  public synchronized void put(String key, String value) {
    entries.put(key, value);
  }

  @Override
  public synchronized void remove(String key) {
    entries.remove(key);
  }

  @Override
  public synchronized SortedMap<String, String> list(String prefix) {
    SortedMap<String, String> found = new TreeMap<>(entries);
    found.keySet().removeIf(key -> !key.startsWith(prefix));
    return found;
  }
}
