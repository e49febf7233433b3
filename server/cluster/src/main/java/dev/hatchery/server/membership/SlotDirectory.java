package dev.hatchery.server.membership;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.BitSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.zip.CRC32C;

/**
 * Which node holds each slot, as far as this one has heard. Worlds are placed by the slot that
 * their name hashes to, so the cluster's own state does not grow with them. Thread-safe.
 */
final class SlotDirectory {
  static final int SLOTS = 128;

  /** How long a node may be silent, or this one stalled, before its slots are no longer trusted. */
  static final long SILENCE_NANOS = TimeUnit.SECONDS.toNanos(5);

  private record Claim(BitSet slots, long heardNanos) {}

  private final String self;
  private final LongSupplier nanoClock;
  private final BitSet held = new BitSet();
  private final Map<String, Claim> others = new LinkedHashMap<>();
  private long tickedNanos;
  private long doubtedUntilNanos;
  private boolean doubted;
  private boolean settled;

  SlotDirectory(String self, LongSupplier nanoClock) {
    this.self = self;
    this.nanoClock = nanoClock;
    tickedNanos = nanoClock.getAsLong();
  }

  /** Must be the same in every version that can share a cluster. */
  static int slotOf(String world) {
    CRC32C crc = new CRC32C();
    crc.update(world.getBytes(UTF_8));
    return (int) (crc.getValue() % SLOTS);
  }

  /** False after a stall, too: the others may have shared out this node's slots meanwhile. */
  synchronized boolean owns(String world) {
    return held.get(slotOf(world))
        && !doubted
        && nanoClock.getAsLong() - tickedNanos < SILENCE_NANOS;
  }

  synchronized Optional<String> ownerOf(String world) {
    int slot = slotOf(world);
    if (held.get(slot)) {
      return Optional.of(self);
    }
    String latest = null;
    for (Map.Entry<String, Claim> other : others.entrySet()) {
      latest = other.getValue().slots().get(slot) ? other.getKey() : latest;
    }
    return Optional.ofNullable(latest);
  }

  synchronized boolean hearsFrom(String node) {
    return others.containsKey(node);
  }

  /** Whether every slot has had an owner since this node joined. */
  synchronized boolean isSettled() {
    return settled;
  }

  synchronized void hold(int slot, boolean holding) {
    held.set(slot, holding);
  }

  /** What this node tells the others, for their {@link #hear}. */
  synchronized String claim() {
    return HexFormat.of().formatHex(held.toByteArray()) + " " + self;
  }

  synchronized void hear(String claim) {
    String[] parts = claim.split(" ", 2);
    BitSet slots = BitSet.valueOf(HexFormat.of().parseHex(parts[0]));
    // The node heard from last goes last, and wins a slot that two seem to hold.
    others.remove(parts[1]);
    others.put(parts[1], new Claim(slots, nanoClock.getAsLong()));
  }

  /** Notes that this node is awake. Returns true when its slots are trusted again after a stall. */
  synchronized boolean tick() {
    long now = nanoClock.getAsLong();
    others.values().removeIf(claim -> now - claim.heardNanos() > SILENCE_NANOS);
    if (now - tickedNanos >= SILENCE_NANOS) {
      doubted = true;
      doubtedUntilNanos = now + SILENCE_NANOS;
    }
    tickedNanos = now;
    boolean cleared = doubted && now - doubtedUntilNanos >= 0;
    doubted &= !cleared;
    return cleared;
  }

  synchronized BitSet orphans() {
    BitSet orphans = new BitSet();
    orphans.set(0, SLOTS);
    orphans.andNot(held);
    others.values().forEach(claim -> orphans.andNot(claim.slots()));
    settled |= orphans.isEmpty();
    return orphans;
  }
}
