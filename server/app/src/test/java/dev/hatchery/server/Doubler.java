package dev.hatchery.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hatchery.engine.plugin.Columns;
import dev.hatchery.engine.plugin.NativeSystem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;

/** A plugin's system, which only a jar's list of services makes known. */
public final class Doubler implements NativeSystem {
  public static void writeJar(Path file) throws IOException {
    try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(file))) {
      jar.putNextEntry(new JarEntry("META-INF/services/" + NativeSystem.class.getName()));
      jar.write(Doubler.class.getName().getBytes(UTF_8));
    }
  }

  @Override
  public String name() {
    return "double";
  }

  @Override
  public String query() {
    return "";
  }

  @Override
  public List<String> reads() {
    return List.of();
  }

  @Override
  public List<String> writes() {
    return List.of("x");
  }

  @Override
  public void run(Columns columns, double dt) {
    double[] x = columns.write("x");
    for (int i = 0; i < columns.size(); i++) {
      x[i] *= 2;
    }
  }
}
