package dev.hatchery.server.store;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Receipts on the heap, of which the oldest go early if they outgrow a budget. Not thread-safe. */
final class MemoryReceipts {
  private static final long OVERHEAD_BYTES = 320;

  private final long budgetBytes;
  private final Map<Receipt.Id, Receipt> oldestFirst = new LinkedHashMap<>();
  private long bytes;

  MemoryReceipts(long budgetBytes) {
    this.budgetBytes = budgetBytes;
  }

  Optional<Receipt> get(Receipt.Id id) {
    return Optional.ofNullable(oldestFirst.get(id));
  }

  void put(@Nullable Receipt receipt) {
    if (receipt == null) {
      return;
    }
    Receipt replaced = oldestFirst.remove(receipt.id());
    bytes += size(receipt) - (replaced == null ? 0 : size(replaced));
    oldestFirst.put(receipt.id(), receipt);
    for (Iterator<Receipt> each = oldestFirst.values().iterator(); bytes > budgetBytes; ) {
      bytes -= size(each.next());
      each.remove();
    }
  }

  void removeIf(Predicate<Receipt> condition) {
    if (oldestFirst.values().removeIf(condition)) {
      bytes = oldestFirst.values().stream().mapToLong(MemoryReceipts::size).sum();
    }
  }

  private static long size(Receipt receipt) {
    return OVERHEAD_BYTES + receipt.bytes().length + receipt.id().key().length();
  }
}
