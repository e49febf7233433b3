package dev.hatchery.server.store;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.security.SecureRandom;

/** Writes a blob chunk by chunk, so that other commits get their turns. For one thread. */
public final class BlobOutput extends OutputStream {
  static final int CHUNK_BYTES = 256 * 1024;
  private static final SecureRandom IDS = new SecureRandom();

  private final WorldStore store;
  private final long id = IDS.nextLong();
  private final ByteArrayOutputStream chunk = new ByteArrayOutputStream();
  private int chunks;
  private long bytes;

  public BlobOutput(WorldStore store) {
    this.store = store;
  }

  @Override
  public void write(int value) {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] source, int offset, int length) {
    for (int written = 0; written < length; ) {
      int part = Math.min(length - written, CHUNK_BYTES - chunk.size());
      chunk.write(source, offset + written, part);
      written += part;
      if (chunk.size() == CHUNK_BYTES) {
        putChunk();
      }
    }
  }

  /** Stores what is left and describes the whole. */
  public Blob finish() {
    if (chunk.size() > 0) {
      putChunk();
    }
    return new Blob(id, chunks, bytes);
  }

  private void putChunk() {
    store.putChunk(id, chunks++, chunk.toByteArray());
    bytes += chunk.size();
    chunk.reset();
  }
}
