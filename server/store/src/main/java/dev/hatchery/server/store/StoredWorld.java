package dev.hatchery.server.store;

/**
 * The head of a world.
 *
 * @param owner the server that last claimed it
 * @param seq where its log ends
 * @param status whatever the owner last committed beside the log
 */
@SuppressWarnings("ArrayRecordComponent") // Carried, never compared.
public record StoredWorld(String name, Lease lease, String owner, long seq, byte[] status) {
  public long id() {
    return lease.worldId();
  }
}
