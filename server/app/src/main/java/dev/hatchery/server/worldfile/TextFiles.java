package dev.hatchery.server.worldfile;

import static dev.hatchery.server.worldfile.WorldFileException.NO_LINE;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/** Reads text as editors save it: UTF-8, or whatever its byte order mark says. */
public final class TextFiles {
  private TextFiles() {}

  /**
   * A file's text, with Unix line ends.
   *
   * @throws WorldFileException if it cannot be read
   */
  public static String read(Path file) {
    try {
      return read(Files.newInputStream(file));
    } catch (IOException e) {
      throw new WorldFileException(file, NO_LINE, describe(e));
    }
  }

  /** All that is left in a stream, with Unix line ends. Closes the stream. */
  public static String read(InputStream bytes) throws IOException {
    StringWriter text = new StringWriter();
    try (Reader reader = new YamlUnicodeReader(bytes)) {
      reader.transferTo(text);
    }
    return text.toString().replaceAll("\r\n?", "\n");
  }

  /** As {@link #describe}, after the file's name if the failure has one. */
  public static String describeWithName(IOException failure) {
    String name = failure instanceof FileSystemException named ? named.getFile() + ": " : "";
    return name + describe(failure);
  }

  /** Why a file could not be used. The JDK's own messages often give only its name. */
  static String describe(IOException failure) {
    if (failure instanceof NoSuchFileException) {
      return "no such file or folder";
    }
    // The second is how making a folder fails where a file has its name.
    if (failure instanceof NotDirectoryException || failure instanceof FileAlreadyExistsException) {
      return "not a folder";
    }
    if (failure instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (failure instanceof CharacterCodingException) {
      return "the text is not UTF-8; save it as UTF-8";
    }
    return String.valueOf(
        failure instanceof FileSystemException named ? named.getReason() : failure.getMessage());
  }
}
