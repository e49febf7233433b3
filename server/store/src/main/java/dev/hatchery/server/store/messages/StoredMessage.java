package dev.hatchery.server.store.messages;

/**
 * A message on its way.
 *
 * @param number rises with each message of its sender, and is never used again
 * @param content empty if what was read is not what was written
 * @param refusal why the receiver did not take it; empty while it waits
 */
@SuppressWarnings("ArrayRecordComponent") // Carried, never compared.
public record StoredMessage(
    Channel channel, long number, String sender, String receiver, byte[] content, String refusal) {
  /** A page of messages ends with the one that reaches either of these. */
  public static final int PAGE_COUNT = 500;

  public static final int PAGE_BYTES = 256 << 10;

  /** The same without its content, which cannot be trusted. */
  public StoredMessage damaged() {
    return new StoredMessage(channel, number, sender, receiver, new byte[0], refusal);
  }

  /** Takes it out of the store. */
  public Settlement removed() {
    return new Settlement(channel, number, "");
  }

  /** Leaves it for its sender to report. */
  public Settlement refused(String why) {
    return new Settlement(channel, number, why);
  }
}
