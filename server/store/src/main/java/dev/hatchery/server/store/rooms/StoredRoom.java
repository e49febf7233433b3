package dev.hatchery.server.store.rooms;

import java.util.List;

/**
 * On what terms a room seats players.
 *
 * @param invited if any, the only subjects that it seats. None has a control character
 */
public record StoredRoom(
    String name, String code, Entry entry, int maxPlayers, long idleMillis, List<String> invited) {
  /** How a room is reached. These names are stored. */
  public enum Entry {
    /** By anyone who joins its pattern. */
    PUBLIC,
    /** Only by its code or its name. */
    PRIVATE,
    /** Not at all: it is about to be deleted. */
    CLOSED,
    /** Not at all, since its row makes no sense. This one is only read, and never stored. */
    DAMAGED
  }

  public StoredRoom {
    invited = List.copyOf(invited);
  }

  /** Stands for a row that makes no sense. It seats nobody, and is never idle for long enough. */
  static StoredRoom damaged(String name) {
    return new StoredRoom(name, "", Entry.DAMAGED, 0, Long.MAX_VALUE, List.of());
  }

  public boolean isDamaged() {
    return entry == Entry.DAMAGED;
  }

  public StoredRoom withEntry(Entry newEntry) {
    return new StoredRoom(name, code, newEntry, maxPlayers, idleMillis, invited);
  }

  /** The same room, unless it is public. */
  public StoredRoom notPublic() {
    return entry == Entry.PUBLIC ? withEntry(Entry.PRIVATE) : this;
  }

  public StoredRoom withLimits(int newMaxPlayers, long newIdleMillis) {
    return new StoredRoom(name, code, entry, newMaxPlayers, newIdleMillis, invited);
  }
}
