package dev.hatchery.server.host.log;

import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.server.store.DamagedException;
import dev.hatchery.server.store.LogSegment;
import dev.hatchery.server.store.WorldStore;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.Iterator;

/** Reads a world's log entries in order, and notices any that are missing. For one thread. */
public final class LogReader {
  private final WorldStore store;
  private final long worldId;
  private Iterator<LogSegment> page = Collections.emptyIterator();
  private ByteBuffer segment = ByteBuffer.allocate(0);
  private long nextSeq;
  private long bytesRead;

  public LogReader(WorldStore store, long worldId) {
    this.store = store;
    this.worldId = worldId;
  }

  /** Reads the entry of a seq, which must be later than the one before. */
  public LogEntry read(long seq) {
    try {
      if (seq != nextSeq) {
        page = Collections.emptyIterator();
        seek(seq);
      } else if (!segment.hasRemaining()) {
        seek(seq);
      }
      nextSeq++;
      return LogEntry.read(segment);
    } catch (HatcheryException e) {
      throw new DamagedException(
          "the log record of seq " + seq + " cannot be read: " + e.getMessage(), e);
    } catch (BufferUnderflowException e) {
      throw new DamagedException("the log record of seq " + seq + " cannot be read", e);
    }
  }

  public long bytesRead() {
    return bytesRead;
  }

  private void seek(long seq) {
    if (!page.hasNext()) {
      page = store.log(worldId, seq - 1).iterator();
    }
    LogSegment found = page.hasNext() ? page.next() : null;
    if (found == null || found.firstSeq() > seq) {
      throw new DamagedException("the log record of seq " + seq + " is missing");
    }
    bytesRead += found.bytes().length + CommitBatch.SEGMENT_BYTES;
    segment = ByteBuffer.wrap(found.bytes());
    for (nextSeq = found.firstSeq(); nextSeq < seq; nextSeq++) {
      LogEntry.read(segment);
    }
  }
}
