package dev.hatchery.server.cluster;

import dev.hatchery.server.membership.DiscoveryStore;
import dev.hatchery.server.store.KeyValues;
import java.util.SortedMap;

/** Keeps discovery's entries in the database that the nodes share. */
record KeyValuesDiscoveryStore(KeyValues values) implements DiscoveryStore {
  @Override
  public String putIfAbsent(String key, String value) {
    return values.putIfAbsent(key, value);
  }

  @Override
  public void put(String key, String value) {
    values.put(key, value);
  }

  @Override
  public void remove(String key) {
    values.remove(key);
  }

  @Override
  public SortedMap<String, String> list(String prefix) {
    return values.list(prefix);
  }
}
