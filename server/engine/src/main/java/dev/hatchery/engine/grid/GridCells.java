package dev.hatchery.engine.grid;

import dev.hatchery.engine.value.Cells;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One version of a grid's cells: chunks of 1,024 in row order, under branches of 128. Versions
 * share what they can, so a write, its undo and a diff cost the same in a grid of any size.
 *
 * <p>A version changes only through {@link #set}, by whoever holds its owner. An owner that is
 * given up is never used again. Once nothing is left to undo, any thread may then read the version.
 */
public final class GridCells implements Cells {
  public static final int CHUNK_BITS = 10;
  public static final int CHUNK = 1 << CHUNK_BITS;
  static final int BRANCH_BITS = 7;
  static final int BRANCH = 1 << BRANCH_BITS;

  private static final int FIXED_BYTES = 256;
  private static final int BYTES_PER_CHUNK = 24;

  final CellBytes codec;
  private final GridShape shape;
  private final byte[][][] branches;
  private final @Nullable Object owner;

  /** For each branch that is this version's own, which of its chunks are too. */
  private final boolean[] @Nullable [] owned;

  private GridCells(GridShape shape, CellBytes codec, byte[][][] branches, @Nullable Object owner) {
    this.shape = shape;
    this.codec = codec;
    this.branches = branches;
    this.owner = owner;
    owned = new boolean[owner == null ? 0 : branches.length][];
  }

  /** Takes a cell that fits. Until they are written, all chunks are one. */
  public static GridCells filled(GridShape shape, double cell) {
    CellBytes codec = new CellBytes(shape);
    byte[] chunk = newChunk(shape);
    for (int offset = 0; offset < chunk.length; offset += Long.BYTES) {
      CellBytes.setWord(chunk, offset, codec.repeated(cell));
    }
    return of(shape, number -> chunk);
  }

  /** Takes the chunk for each number, which must not change afterwards. */
  public static GridCells of(GridShape shape, IntFunction<byte[]> chunks) {
    int count = chunkCount(shape);
    byte[][][] branches = new byte[(count + BRANCH - 1) >> BRANCH_BITS][][];
    for (int branch = 0; branch < branches.length; branch++) {
      int first = branch << BRANCH_BITS;
      branches[branch] = new byte[Math.min(BRANCH, count - first)][];
      Arrays.setAll(branches[branch], i -> chunks.apply(first + i));
    }
    return new GridCells(shape, new CellBytes(shape), branches, null);
  }

  /** Whole words; those past the last cell mean nothing. */
  static byte[] newChunk(GridShape shape) {
    return new byte
        [(Math.min(CHUNK, shape.size()) * shape.bytesPerCell() + Long.BYTES - 1) & -Long.BYTES];
  }

  private static int chunkCount(GridShape shape) {
    return (shape.size() + CHUNK - 1) >> CHUNK_BITS;
  }

  /** What a grid counts toward a world's size, whatever it holds or shares. */
  public static long bytes(GridShape shape) {
    return FIXED_BYTES
        + (long) shape.size() * shape.bytesPerCell()
        + (long) BYTES_PER_CHUNK * chunkCount(shape);
  }

  public GridShape shape() {
    return shape;
  }

  @Override
  public int width() {
    return shape.width();
  }

  @Override
  public int height() {
    return shape.height();
  }

  @Override
  public Object get(int x, int y) {
    return shape.value(
        at(Objects.checkIndex(y, height()) * width() + Objects.checkIndex(x, width())));
  }

  public double at(int index) {
    return codec.get(chunk(index >> CHUNK_BITS), index & (CHUNK - 1));
  }

  /** The same where cells take one byte. */
  public int byteAt(int index) {
    return chunk(index >> CHUNK_BITS)[index & (CHUNK - 1)] & 0xFF;
  }

  /** The same where they take eight. */
  public double doubleAt(int index) {
    return Double.longBitsToDouble(
        CellBytes.word(chunk(index >> CHUNK_BITS), (index & (CHUNK - 1)) * Double.BYTES));
  }

  public int chunkCount() {
    return chunkCount(shape);
  }

  /** The caller must not change it. */
  public byte[] chunk(int number) {
    return branches[number >> BRANCH_BITS][number & (BRANCH - 1)];
  }

  public int cellsInChunk(int number) {
    return Math.min(CHUNK, shape.size() - (number << CHUNK_BITS));
  }

  /** How many of a chunk's bytes hold cells. */
  public int bytesInChunk(int number) {
    return cellsInChunk(number) << codec.shift;
  }

  /** A chunk with those cells, which must fit: this version's own if it has the same. */
  public byte[] chunkOf(int number, double[] cells) {
    byte[] chunk = newChunk(shape);
    codec.setAll(chunk, cells, cellsInChunk(number));
    return sharedIfSame(number, chunk);
  }

  /** The same from cells as {@link #readBits} gives them. */
  public byte[] chunkOfBits(int number, int[] bits) {
    byte[] chunk = newChunk(shape);
    codec.setBits(chunk, bits, cellsInChunk(number));
    return sharedIfSame(number, chunk);
  }

  /** Copies the bits of a chunk's cells, which are no wider than an int. Returns their union. */
  public int readBits(int number, int[] into) {
    return codec.getBits(chunk(number), cellsInChunk(number), into);
  }

  /** This version's chunk if it has the same cells as the one given, and otherwise that. */
  private byte[] sharedIfSame(int number, byte[] other) {
    int end = bytesInChunk(number);
    return Arrays.equals(chunk(number), 0, end, other, 0, end) ? chunk(number) : other;
  }

  /** Copies that many cells, from an index on, to an offset. */
  public void read(int index, int count, double[] into, int offset) {
    for (int done = 0; done < count; ) {
      byte[] chunk = chunk((index + done) >> CHUNK_BITS);
      int slot = (index + done) & (CHUNK - 1);
      int run = Math.min(count - done, CHUNK - slot);
      codec.getAll(chunk, slot, run, into, offset + done);
      done += run;
    }
  }

  /** The sum of all cells, added in order. */
  public double sum() {
    return addTo(0, 0, shape.size());
  }

  /** Adds that many cells, from an index on, to a sum one by one. */
  double addTo(double sum, int index, int count) {
    double total = sum;
    for (int at = index, end = index + count; at < end; ) {
      byte[] chunk = chunk(at >> CHUNK_BITS);
      int slot = at & (CHUNK - 1);
      int run = Math.min(end - at, CHUNK - slot);
      total = codec.addTo(total, chunk, slot, slot + run);
      at += run;
    }
    return total;
  }

  /** Takes a cell that fits. */
  boolean holdsOnly(double cell) {
    for (int number = 0; number < chunkCount(); number++) {
      int cells = cellsInChunk(number);
      if ((number == 0 || chunk(number) != chunk(number - 1))
          && countIn(number << CHUNK_BITS, cells, codec.repeated(cell)) < cells) {
        return false;
      }
    }
    return true;
  }

  /** How many of that many cells, from an index on, are those of a repeated word. */
  int countIn(int index, int count, long wanted) {
    int slot = index & (CHUNK - 1);
    int length = count << codec.shift;
    return length > 0 && length <= Long.BYTES && slot + count <= CHUNK
        ? codec.countFew(chunk(index >> CHUNK_BITS), slot << codec.shift, length, wanted)
        : countInChunks(index, index + count, wanted);
  }

  /** The same for a rectangle, from the index of its top left cell. */
  int countInRectangle(int index, int columns, int rows, long wanted) {
    int width = width();
    int length = columns << codec.shift;
    long inRow = -1L >>> (Long.SIZE - Byte.SIZE * length);
    int found = 0;
    for (int at = index, end = index + rows * width; at < end; at += width) {
      byte[] chunk = chunk(at >> CHUNK_BITS);
      int offset = (at & (CHUNK - 1)) << codec.shift;
      found +=
          length <= Long.BYTES && offset <= chunk.length - Long.BYTES
              ? Long.bitCount(codec.equalCells(CellBytes.word(chunk, offset), wanted) & inRow)
              : countInChunks(at, at + columns, wanted);
    }
    return found;
  }

  private int countInChunks(int from, int to, long wanted) {
    int found = 0;
    for (int at = from; at < to; ) {
      int slot = at & (CHUNK - 1);
      int run = Math.min(to - at, CHUNK - slot);
      found +=
          codec.count(
              chunk(at >> CHUNK_BITS), slot << codec.shift, (slot + run) << codec.shift, wanted);
      at += run;
    }
    return found;
  }

  public boolean isOwnedBy(@Nullable Object claimant) {
    return owner == claimant && claimant != null;
  }

  /** A version with the same cells, which that owner may set. */
  public GridCells copyFor(Object newOwner) {
    return new GridCells(shape, codec, branches.clone(), newOwner);
  }

  /** Takes a cell that fits. The version must have come from {@link #copyFor}. */
  public void set(int index, double cell) {
    int branch = index >> (CHUNK_BITS + BRANCH_BITS);
    int place = (index >> CHUNK_BITS) & (BRANCH - 1);
    boolean[] own = owned[branch];
    if (own == null || !own[place]) {
      copyChunk(branch, place);
    }
    codec.set(branches[branch][place], index & (CHUNK - 1), cell);
  }

  private void copyChunk(int branch, int place) {
    boolean[] own = owned[branch];
    if (own == null) {
      branches[branch] = branches[branch].clone();
      own = new boolean[branches[branch].length];
      owned[branch] = own;
    }
    branches[branch][place] = branches[branch][place].clone();
    own[place] = true;
  }

  /** The ascending numbers of the chunks that it does not share with a version of its shape. */
  int[] chunksNotIn(GridCells other) {
    IntArrayList numbers = new IntArrayList();
    for (int branch = 0; branch < branches.length; branch++) {
      byte[][] mine = branches[branch];
      byte[][] theirs = other.branches[branch];
      for (int i = 0; mine != theirs && i < mine.length; i++) {
        if (mine[i] != theirs[i]) {
          numbers.add((branch << BRANCH_BITS) + i);
        }
      }
    }
    return numbers.toIntArray();
  }

  /**
   * Gives the ascending indexes of a chunk's cells that differ in a version of its shape, and
   * returns how many they are.
   */
  int forEachDifference(GridCells other, int number, IntConsumer action) {
    byte[] mine = chunk(number);
    byte[] theirs = other.chunk(number);
    int end = bytesInChunk(number);
    int count = 0;
    for (int offset = 0; offset < end; count++) {
      int same = Arrays.mismatch(mine, offset, end, theirs, offset, end);
      if (same < 0) {
        break;
      }
      int slot = (offset + same) >> codec.shift;
      action.accept((number << CHUNK_BITS) + slot);
      offset = (slot + 1) << codec.shift;
    }
    return count;
  }

  /** Equal to any of these with the same size and values, whatever type holds them. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof GridCells that
        && width() == that.width()
        && height() == that.height()
        && shape.isBool() == that.shape.isBool()
        && IntStream.range(0, shape.size()).allMatch(index -> at(index) == that.at(index));
  }

  @Override
  public int hashCode() {
    return shape.size();
  }
}
