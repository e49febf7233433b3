package dev.hatchery.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import japicmp.cmp.JApiCmpArchive;
import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.config.Options;
import japicmp.model.AccessModifier;
import japicmp.model.JApiClass;
import japicmp.output.OutputFilter;
import japicmp.output.stdout.StdoutOutputGenerator;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Programs written for a release still compile and link, as japicmp judges. Today's classes are
 * found by name on the class path, so they may move between modules.
 */
class ReleasedApiTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"0.1.0", "0.2.0"})
  void nothingReleasedIsBroken(String release) throws IOException {
    assertThat(breaks(release, UnaryOperator.identity())).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "0.1.0, client.World, hash",
    "0.1.0, engine.World, apply",
    "0.1.0, engine.model.Limits, cappedAt",
    "0.1.0, server.HatcheryServer, port",
    "0.1.0, server.config.ServerConfig, builder",
    "0.1.0, testcontainers.HatcheryContainer, <init>",
    "0.2.0, client.Joined, token"
  })
  void aRemovedMethodIsNoticed(String release, String type, String method) throws IOException {
    String name = "dev.hatchery." + type;
    assertThat(breaks(release, bytes -> without(bytes, name.replace('.', '/'), method)))
        .contains(name, "REMOVED");
  }

  /** japicmp's report on today's classes after that edit; empty if they are compatible. */
  private String breaks(String release, UnaryOperator<byte[]> edit) throws IOException {
    Path stubs = Path.of("release/api-" + release + ".jar");
    Path today = today(stubs, edit);
    JarArchiveComparatorOptions comparing = new JarArchiveComparatorOptions();
    comparing.setAccessModifier(AccessModifier.PROTECTED);
    comparing.setClassPathMode(JarArchiveComparatorOptions.ClassPathMode.TWO_SEPARATE_CLASSPATHS);
    comparing.setOldClassPath(classPathAfter(stubs));
    comparing.setNewClassPath(classPathAfter(today));
    List<JApiClass> broken =
        new ArrayList<>(
            new JarArchiveComparator(comparing)
                .compare(
                    new JApiCmpArchive(stubs.toFile(), release),
                    new JApiCmpArchive(today.toFile(), "today")));
    // The comparison also judges package-private constructors, which no program can call.
    Options reachable = Options.newDefault();
    reachable.setAccessModifier(AccessModifier.PROTECTED);
    new OutputFilter(reachable).filter(broken);
    broken.removeIf(type -> type.isBinaryCompatible() && type.isSourceCompatible());
    Options reporting = Options.newDefault();
    reporting.setOutputOnlyModifications(true);
    return broken.isEmpty() ? "" : new StdoutOutputGenerator(reporting, broken).generate();
  }

  /** A jar of today's classes that have a released name. */
  private Path today(Path stubs, UnaryOperator<byte[]> edit) throws IOException {
    Path jar = folder.resolve("today.jar");
    try (ZipFile released = new ZipFile(stubs.toFile());
        ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar))) {
      for (ZipEntry entry : Collections.list(released.entries())) {
        try (InputStream in = getClass().getResourceAsStream("/" + entry.getName())) {
          if (in != null) {
            out.putNextEntry(new ZipEntry(entry.getName()));
            out.write(edit.apply(in.readAllBytes()));
          }
        }
      }
    }
    return jar;
  }

  private static List<String> classPathAfter(Path first) {
    return List.of(
        (first + File.pathSeparator + System.getProperty("java.class.path"))
            .split(File.pathSeparator));
  }

  private static byte[] without(byte[] bytes, String owner, String method) {
    ClassReader reader = new ClassReader(bytes);
    if (!reader.getClassName().equals(owner)) {
      return bytes;
    }
    ClassWriter writer = new ClassWriter(0);
    reader.accept(
        new ClassVisitor(Opcodes.ASM9, writer) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] thrown) {
            return name.equals(method)
                ? null
                : super.visitMethod(access, name, descriptor, signature, thrown);
          }
        },
        0);
    return writer.toByteArray();
  }
}
