package dev.hatchery.server.membership;

import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;

final class MemoryDiscoveryStore implements DiscoveryStore {
  private final ConcurrentSkipListMap<String, String> notices = new ConcurrentSkipListMap<>();

  @Override
  public String putIfAbsent(String key, String value) {
    return notices.computeIfAbsent(key, absent -> value);
  }

  @Override
  public void put(String key, String value) {
    notices.put(key, value);
  }

  @Override
  public void remove(String key) {
    notices.remove(key);
  }

  @Override
  public SortedMap<String, String> list(String prefix) {
    return new TreeMap<>(notices.subMap(prefix, prefix + Character.MAX_VALUE));
  }
}
