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
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Copies the API's classes, without their code, from released jars. Arguments: OUTPUT JAR... */
public final class ApiStubs {
  private static final Pattern API =
      Pattern.compile(
          "dev/hatchery/("
              + "(client|testcontainers|server/config"
              + "|engine|engine/(command|model|value|error|json|plugin))/[^/]+"
              + "|server/(HatcheryServer|StartupException)"
              + ")\\.class");

  /** What is public in those packages, but whose Javadoc says that it is no part of the API. */
  private static final Pattern INTERNAL_TYPE =
      Pattern.compile(
          "/(AllocationPacer|Diff\\$Lazy|Diff\\$Side|DriverScript|EntityRow|IndexedList|InputRates"
              + "|PlayerWhere|SightLines|SnapshotChanges|SourceWarnings|TickProfile|ValueEditor"
              + "|ValueInternals|ValuePaths)\\b");

  private static final String INTERNAL_METHOD = "dev/hatchery/engine/World.retire";

  private ApiStubs() {}

  public static void main(String[] arguments) throws IOException {
    Map<String, byte[]> stubs = new TreeMap<>();
    for (int i = 1; i < arguments.length; i++) {
      try (ZipFile jar = new ZipFile(arguments[i])) {
        for (ZipEntry entry : Collections.list(jar.entries())) {
          String name = entry.getName();
          if (API.matcher(name).matches() && !INTERNAL_TYPE.matcher(name).find()) {
            stubs.put(name, stub(new ClassReader(jar.getInputStream(entry))));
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

  private static byte[] stub(ClassReader type) {
    ClassWriter stub = new ClassWriter(0);
    type.accept(
        new ClassVisitor(Opcodes.ASM9, stub) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] thrown) {
            boolean internal =
                INTERNAL_TYPE.matcher(signature == null ? descriptor : signature).find()
                    || INTERNAL_METHOD.equals(type.getClassName() + "." + name);
            return internal ? null : super.visitMethod(access, name, descriptor, signature, thrown);
          }
        },
        ClassReader.SKIP_CODE | ClassReader.SKIP_DEBUG);
    return stub.toByteArray();
  }
}
