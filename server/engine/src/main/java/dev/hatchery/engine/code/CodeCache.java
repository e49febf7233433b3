package dev.hatchery.engine.code;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Compiled code that all worlds share, so that it is loaded and warmed once. An entry lasts while
 * anything uses it, and the latest few last beyond that. Thread-safe.
 */
public final class CodeCache<K, V> {
  /** No cache keeps more of the heap alive than one part in this many. */
  private static final int HEAP_SHARE = 128;

  private static final class Entry<K, V> extends WeakReference<V> {
    final K key;

    Entry(K key, V code, ReferenceQueue<V> queue) {
      super(code, queue);
      this.key = key;
    }
  }

  private final Map<K, Entry<K, V>> inUse = new HashMap<>();
  private final ReferenceQueue<V> unused = new ReferenceQueue<>();
  private final Map<K, V> latest = new LinkedHashMap<>(16, 0.75f, true);
  private final ToLongFunction<Map.Entry<K, V>> size;
  private final long maxBytes;
  private long bytes;

  public CodeCache(long maxBytes, ToLongFunction<Map.Entry<K, V>> size) {
    this.maxBytes = Math.min(maxBytes, Runtime.getRuntime().maxMemory() / HEAP_SHARE);
    this.size = size;
  }

  /** Compiles outside the lock, so that a long script holds up no other world. */
  public V get(K key, Supplier<V> compiler) {
    V recent = findLatest(key);
    if (recent != null) {
      return recent;
    }
    V known = find(key);
    return keep(key, known != null ? known : compiler.get());
  }

  private synchronized @Nullable V findLatest(K key) {
    return latest.get(key);
  }

  private synchronized @Nullable V find(K key) {
    Entry<K, V> entry = inUse.get(key);
    return entry == null ? null : entry.get();
  }

  private synchronized V keep(K key, V compiled) {
    for (Reference<?> gone = unused.poll(); gone != null; gone = unused.poll()) {
      inUse.remove(((Entry<?, ?>) gone).key, gone);
    }
    V code = find(key);
    if (code == null) {
      code = compiled;
      inUse.put(key, new Entry<>(key, code, unused));
    }
    long added = size.applyAsLong(Map.entry(key, code));
    if (added <= maxBytes / 4 && latest.put(key, code) == null) {
      bytes += added;
    }
    for (Iterator<Map.Entry<K, V>> oldest = latest.entrySet().iterator(); bytes > maxBytes; ) {
      bytes -= size.applyAsLong(oldest.next());
      oldest.remove();
    }
    return code;
  }
}
