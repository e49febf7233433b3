package dev.hatchery.lua.compiler;

import java.util.BitSet;
import java.util.Comparator;
import java.util.PriorityQueue;

/** Hands out slots to variables in order of declaration, reusing those whose lives have ended. */
final class SlotAllocator {
  private record Lease(int last, int slot, int width) {}

  private final PriorityQueue<Lease> leases =
      new PriorityQueue<>(Comparator.comparingInt(Lease::last));
  private final BitSet taken = new BitSet();
  private int end;

  SlotAllocator(int reserved) {
    taken.set(0, reserved);
    end = reserved;
  }

  int allocate(Body.Life life, int width) {
    while (!leases.isEmpty() && leases.element().last < life.first) {
      Lease over = leases.remove();
      taken.clear(over.slot, over.slot + over.width);
    }
    int slot = taken.nextClearBit(0);
    while (!taken.get(slot, slot + width).isEmpty()) {
      slot = taken.nextClearBit(slot + 1);
    }
    taken.set(slot, slot + width);
    leases.add(new Lease(life.last, slot, width));
    end = Math.max(end, slot + width);
    return slot;
  }

  /** The first slot that was never handed out. */
  int end() {
    return end;
  }
}
