import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;

/** Copies the API's classes, without their code, from released jars. Arguments: OUTPUT JAR... */
public final class ApiStubs {
  private static final Pattern API =
      Pattern.compile(
          "dev/hatchery/("
              + "(client|testcontainers|server/config"
              + "|engine|engine/(command|model|value|error|json|plugin))/[^/]+"
              + "|server/(HatcheryServer|StartupException)"
              + ")\\.class");

  private ApiStubs() {}

  public static void main(String[] arguments) throws IOException {
    Map<String, byte[]> stubs = new TreeMap<>();
    for (int i = 1; i < arguments.length; i++) {
      try (ZipFile jar = new ZipFile(arguments[i])) {
        for (ZipEntry entry : Collections.list(jar.entries())) {
          if (API.matcher(entry.getName()).matches()) {
            ClassWriter stub = new ClassWriter(0);
            new ClassReader(jar.getInputStream(entry))
                .accept(stub, ClassReader.SKIP_CODE | ClassReader.SKIP_DEBUG);
            stubs.put(entry.getName(), stub.toByteArray());
          }
        }
      }
    }
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(Path.of(arguments[0])))) {
      for (Map.Entry<String, byte[]> stub : stubs.entrySet()) {
        ZipEntry entry = new ZipEntry(stub.getKey());
        // The same jars give the same bytes.
        entry.setTimeLocal(LocalDateTime.of(2000, 1, 1, 0, 0));
        out.putNextEntry(entry);
        out.write(stub.getValue());
      }
    }
  }
}
