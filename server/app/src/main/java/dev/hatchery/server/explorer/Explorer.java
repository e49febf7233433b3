package dev.hatchery.server.explorer;

import io.javalin.config.JavalinConfig;
import io.javalin.http.Handler;
import io.javalin.http.staticfiles.Location;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Objects;

/** The pages and scripts that browsers load. They hold no data, so they need no token. */
public final class Explorer {
  private static final String FOLDER = "/explorer";

  /** Only the jar's own scripts run. Ace and Swagger UI add styles and icons of their own. */
  private static final String PAGE_POLICY =
      "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
          + "base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

  /** Browsers ask again each time, so that an upgrade never leaves them with mixed versions. */
  private static final Map<String, String> HEADERS =
      Map.of("Cache-Control", "no-cache", "X-Content-Type-Options", "nosniff");

  private Explorer() {}

  public static void mount(JavalinConfig config) {
    config.routes.get("/", file("index.html", "text/html"));
    config.routes.get("/docs", file("docs.html", "text/html"));
    config.routes.get("/hatchery.js", file("hatchery.js", "text/javascript"));
    config.routes.get("/hatchery.d.ts", file("hatchery.d.ts", "text/plain"));
    config.staticFiles.add(
        files -> {
          files.hostedPath = FOLDER;
          files.directory = FOLDER;
          files.location = Location.CLASSPATH;
          files.headers = HEADERS;
          // The pages are served above, with their policy and at the depth that their links expect.
          files.skipFileFunction = request -> !request.getRequestURI().matches(".*\\.(js|css|svg)");
        });
  }

  private static Handler file(String name, String type) {
    byte[] content = read(FOLDER + "/" + name);
    return ctx -> {
      HEADERS.forEach(ctx::header);
      ctx.header("Content-Security-Policy", PAGE_POLICY);
      ctx.contentType(type + "; charset=utf-8").result(content);
    };
  }

  private static byte[] read(String resource) {
    try (InputStream in = Explorer.class.getResourceAsStream(resource)) {
      return Objects.requireNonNull(in, resource).readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
