package dev.hatchery.server.store;

import java.io.ByteArrayInputStream;
import java.io.InputStream;

/** Reads a blob with one chunk in memory at a time. For one thread. */
public final class BlobInput extends InputStream {
  private final WorldStore store;
  private final Blob blob;
  private ByteArrayInputStream chunk = new ByteArrayInputStream(new byte[0]);
  private int nextIndex;

  public BlobInput(WorldStore store, Blob blob) {
    this.store = store;
    this.blob = blob;
  }

  @Override
  public int read() {
    return current().read();
  }

  @Override
  public int read(byte[] target, int offset, int length) {
    return length == 0 ? 0 : current().read(target, offset, length);
  }

  private ByteArrayInputStream current() {
    if (chunk.available() == 0 && nextIndex < blob.chunks()) {
      chunk = new ByteArrayInputStream(store.chunk(blob.id(), nextIndex++));
    }
    return chunk;
  }
}
