package dev.hatchery.server.store;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/** CRC-32C over a record and the numbers that place it, so that a misplaced record fails too. */
final class Checksums {
  private Checksums() {}

  static int of(byte[] bytes, long... place) {
    ByteBuffer numbers = ByteBuffer.allocate(place.length * Long.BYTES);
    numbers.asLongBuffer().put(place);
    CRC32C crc = new CRC32C();
    crc.update(numbers);
    crc.update(bytes);
    return (int) crc.getValue();
  }

  static void require(int stored, int computed, String record) {
    if (stored != computed) {
      throw new DamagedException(record + " fails its checksum");
    }
  }
}
