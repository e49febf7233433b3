package dev.hatchery.server.store;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** One server's hold on a data folder. The operating system lets go if the process dies. */
final class FolderLock implements Closeable {
  /** On POSIX, closing a second channel to the file would silently release this process's lock. */
  private static final Set<Path> HELD_HERE = ConcurrentHashMap.newKeySet();

  private final Path folder;
  private final FileChannel channel;

  private FolderLock(Path folder, FileChannel channel) {
    this.folder = folder;
    this.channel = channel;
  }

  /**
   * Makes the folder and its database file if need be, each for its owner's eyes only: they will
   * hold the server's secrets.
   */
  static FolderLock acquire(Path folder, String file) {
    try {
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
        restrict(folder, "rwx------");
      }
      if (Files.notExists(folder.resolve(file))) {
        restrict(Files.createFile(folder.resolve(file)), "rw-------");
      }
      return lock(folder.toRealPath());
    } catch (IOException e) {
      throw new StoreException("cannot write to the data folder " + folder + ": " + reason(e), e);
    }
  }

  private static void restrict(Path path, String permissions) throws IOException {
    if (path.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(permissions));
    }
  }

  private static FolderLock lock(Path folder) throws IOException {
    if (!HELD_HERE.add(folder)) {
      throw inUse(folder);
    }
    FileChannel channel = null;
    try {
      channel = FileChannel.open(folder.resolve("lock"), CREATE, WRITE);
      if (channel.tryLock() == null) {
        throw inUse(folder);
      }
      return new FolderLock(folder, channel);
    } catch (IOException | StoreException e) {
      if (channel != null) {
        channel.close();
      }
      HELD_HERE.remove(folder);
      throw e;
    }
  }

  private static StoreException inUse(Path folder) {
    return new StoreException(
        "another server is using the data folder "
            + folder
            + "; stop it, or choose another folder");
  }

  private static String reason(IOException e) {
    if (e instanceof FileAlreadyExistsException) {
      return "a file is in the way";
    }
    return e instanceof AccessDeniedException
        ? "permission denied"
        : String.valueOf(e.getMessage());
  }

  @Override
  public void close() throws IOException {
    if (channel.isOpen()) {
      channel.close();
      HELD_HERE.remove(folder);
    }
  }
}
