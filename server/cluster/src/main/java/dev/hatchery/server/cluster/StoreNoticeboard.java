package dev.hatchery.server.cluster;

import dev.hatchery.server.membership.Noticeboard;
import dev.hatchery.server.store.KeyValues;
import java.util.SortedMap;

/** The nodes' noticeboard, in the store that they share. */
record StoreNoticeboard(KeyValues values) implements Noticeboard {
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
