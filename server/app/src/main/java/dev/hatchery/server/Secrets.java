package dev.hatchery.server;

import dev.hatchery.server.auth.JwtCodec;
import dev.hatchery.server.config.ServerConfig;
import dev.hatchery.server.config.Storage;
import dev.hatchery.server.store.KeyValues;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/**
 * The secrets that a server runs with: those it was given, or else its own, made once and kept.
 *
 * @param adminToken null if the server is open
 * @param adminTokenIsNew whether it was made just now, so that the operator has yet to see it
 */
record Secrets(@Nullable String adminToken, boolean adminTokenIsNew, String jwtSecret) {
  private static final String ADMIN_TOKEN = "admin-token";
  private static final String JWT_SECRET = "jwt-secret";

  static Secrets of(ServerConfig config, boolean onLoopback, KeyValues store) {
    String jwtSecret = config.jwtSecret();
    if (jwtSecret == null) {
      jwtSecret = keep(JWT_SECRET, JwtCodec.newSecret(), config.storage(), store);
    }
    if (config.adminToken() != null || onLoopback) {
      return new Secrets(config.adminToken(), false, jwtSecret);
    }
    String made = JwtCodec.newSecret();
    String kept = keep(ADMIN_TOKEN, made, config.storage(), store);
    return new Secrets(kept, kept.equals(made), jwtSecret);
  }

  /** Leaves out the secrets. */
  @Override
  public String toString() {
    return "Secrets";
  }

  /** Returns the secret that is kept under the name, which is the new one if there was none. */
  private static String keep(String name, String made, Storage storage, KeyValues store) {
    if (!(storage instanceof Storage.Folder folder)) {
      return store.putIfAbsent(name, made);
    }
    // In a file of its own, where the operator can look it up.
    Path file = folder.path().resolve(name);
    try {
      String kept = Files.exists(file) ? Files.readString(file).strip() : "";
      if (!kept.isEmpty()) {
        return kept;
      }
      // A temporary file is made readable by its owner alone.
      Path draft = Files.createTempFile(folder.path(), name, null);
      Files.writeString(draft, made + "\n", StandardOpenOption.WRITE, StandardOpenOption.SYNC);
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      return made;
    } catch (IOException e) {
      throw new StartupException("cannot keep a secret in " + file + ": " + e, e);
    }
  }
}
