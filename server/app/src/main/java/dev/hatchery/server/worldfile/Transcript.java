package dev.hatchery.server.worldfile;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.StreamWriteFeature;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/**
 * A world file as plain JSON, in the making. Each token is put on the line that it has in the file,
 * so a line of the JSON is a line of the file, and no table of places is needed but for scripts. It
 * belongs to the thread that reads the file.
 */
final class Transcript {
  private static final String SCRIPT = "script";
  private static final String SCRIPT_FILE = "scriptFile";
  private static final JsonFactory FACTORY =
      JsonFactory.builder().enable(StreamWriteFeature.STRICT_DUPLICATE_DETECTION).build();

  /**
   * Where a script's text is.
   *
   * @param lineByLine false if it is folded or escaped, so that only its start can be named
   */
  record ScriptPlace(Path file, int firstLine, boolean lineByLine) {}

  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final Map<JsonPointer, ScriptPlace> scripts = new HashMap<>();
  private final JsonGenerator out;
  private final Path file;
  private final Function<Path, String> scriptReader;
  private int line = 1;
  private boolean pathIsNext;

  Transcript(Path file, Function<Path, String> scriptReader) throws IOException {
    this.out = FACTORY.createGenerator(bytes);
    this.file = file;
    this.scriptReader = scriptReader;
  }

  /** What follows is from this line. A YAML alias can lead back, and then the line stays. */
  void moveTo(int target) throws IOException {
    for (; line < target; line++) {
      out.writeRaw('\n');
    }
  }

  void name(String name) throws IOException {
    boolean scripted = inScriptedDefinition();
    pathIsNext = scripted && name.equals(SCRIPT_FILE);
    try {
      out.writeFieldName(pathIsNext ? SCRIPT : name);
    } catch (IOException duplicate) {
      throw mistake(
          scripted && (pathIsNext || name.equals(SCRIPT))
              ? "give one 'script' or one 'scriptFile'"
              : "'" + name + "' is given twice");
    }
  }

  /** Writes a string; {@code literalBlock} says that it starts on the next line, as it is. */
  void string(String text, boolean literalBlock) throws IOException {
    if (pathIsNext) {
      pathIsNext = false;
      includeScript(text);
      return;
    }
    if (SCRIPT.equals(out.getOutputContext().getCurrentName()) && inScriptedDefinition()) {
      placeScript(new ScriptPlace(file, literalBlock ? line + 1 : line, literalBlock));
    }
    out.writeString(text);
  }

  /** Where to write anything but a name or a string. */
  JsonGenerator other() {
    if (pathIsNext) {
      throw mistake("'scriptFile' must be the path of a file");
    }
    return out;
  }

  /** About how many bytes have been written. */
  int size() {
    return bytes.size();
  }

  WorldFileException mistake(String detail) {
    return mistake(line, detail);
  }

  WorldFileException mistake(int at, String detail) {
    return new WorldFileException(file, at, detail);
  }

  byte[] json() throws IOException {
    out.flush();
    return bytes.toByteArray();
  }

  /** The place of each script, by the pointer to its system or module. */
  Map<JsonPointer, ScriptPlace> scripts() {
    return scripts;
  }

  private void includeScript(String path) throws IOException {
    try {
      // A file written on Windows has to work elsewhere too.
      Path script = file.resolveSibling(path.replace('\\', '/'));
      out.writeString(scriptReader.apply(script));
      placeScript(new ScriptPlace(script, 1, true));
    } catch (InvalidPathException | WorldFileException e) {
      throw mistake("cannot read " + e.getMessage());
    }
  }

  private void placeScript(ScriptPlace place) {
    scripts.put(out.getOutputContext().getParent().pathAsPointer(), place);
  }

  /** Whether this is a system or a module. Elsewhere, as in data, these names mean nothing. */
  private boolean inScriptedDefinition() {
    JsonStreamContext definition = out.getOutputContext();
    if (definition.getNestingDepth() != 3) {
      return false;
    }
    String kind = definition.getParent().getParent().getCurrentName();
    return "systems".equals(kind) || "modules".equals(kind);
  }
}
