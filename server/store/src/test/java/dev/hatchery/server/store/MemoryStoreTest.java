package dev.hatchery.server.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.server.config.Storage;
import org.junit.jupiter.api.Test;

class MemoryStoreTest extends StoreCases {
  @Override
  Storage emptyStorage() {
    return new Storage.InMemory();
  }

  @Test
  void theOldestReceiptsGoWhenTheyOutgrowTheirBudget() {
    MemoryReceipts receipts = new MemoryReceipts(25_000);
    for (int i = 0; i < 3; i++) {
      receipts.put(new Receipt(new Receipt.Id("a", "ann", "k" + i), 1, new byte[10_000]));
    }

    assertThat(receipts.get(new Receipt.Id("a", "ann", "k0"))).isEmpty();
    assertThat(receipts.get(new Receipt.Id("a", "ann", "k1"))).isPresent();
  }
}
