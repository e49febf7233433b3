package dev.hatchery.server;

import dev.hatchery.engine.plugin.NativeSystem;
import dev.hatchery.server.worldfile.TextFiles;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.jar.JarFile;
import org.jspecify.annotations.Nullable;

/** The native systems that the class path, and a folder of jars, provide as services. */
public final class Plugins implements AutoCloseable {
  private final URLClassLoader loader;

  public Plugins(@Nullable Path folder) {
    List<URL> jars = folder == null ? List.of() : jarsIn(folder);
    loader = new URLClassLoader(jars.toArray(new URL[0]), Plugins.class.getClassLoader());
  }

  public List<NativeSystem> systems() {
    Map<String, NativeSystem> byName = new HashMap<>();
    try {
      for (NativeSystem system : ServiceLoader.load(NativeSystem.class, loader)) {
        if (byName.put(system.name(), system) != null) {
          throw new ServiceConfigurationError("two native systems are named " + system.name());
        }
      }
    } catch (ServiceConfigurationError | LinkageError e) {
      throw new StartupException("cannot load the plugins: " + e.getMessage(), e);
    }
    return List.copyOf(byName.values());
  }

  @Override
  public void close() throws IOException {
    loader.close();
  }

  private static List<URL> jarsIn(Path folder) {
    List<URL> jars = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.{jar,JAR}")) {
      for (Path file : files) {
        checkSound(file);
        jars.add(file.toUri().toURL());
      }
    } catch (IOException e) {
      throw new StartupException(
          "--plugins needs a folder of sound jars: " + TextFiles.describeWithName(e), e);
    }
    jars.sort(Comparator.comparing(URL::toString));
    return jars;
  }

  /** A class loader would pass over a damaged jar in silence. */
  private static void checkSound(Path jar) {
    try {
      new JarFile(jar.toFile()).close();
    } catch (IOException e) {
      throw new StartupException("--plugins: " + jar + " is not a sound jar: " + e.getMessage(), e);
    }
  }
}
