package dev.hatchery.client;

import java.net.MalformedURLException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.util.Locale;

/** Where a server listens. {@code prefix} is the path under which a proxy serves it, if any. */
record Address(boolean secure, String host, int port, String prefix) {
  /** Reads a URL. One without a scheme is taken as plain HTTP. */
  static Address parse(String text) {
    String url = text.strip();
    try {
      URI uri = new URI(url.contains("://") ? url : "http://" + url);
      String scheme = uri.getScheme().toLowerCase(Locale.ROOT);
      boolean secure = scheme.equals("https");
      if (!secure && !scheme.equals("http")) {
        throw new URISyntaxException(url, "the scheme must be http or https");
      }
      return of(secure, uri);
    } catch (URISyntaxException | MalformedURLException e) {
      throw new IllegalArgumentException(
          "'" + text + "' is not an address such as http://localhost:8420", e);
    }
  }

  /** Goes through {@link URL}, because {@link URI} finds no host in a name with an underscore. */
  private static Address of(boolean secure, URI uri) throws MalformedURLException {
    URL url = uri.toURL();
    int port = url.getPort() < 0 ? url.getDefaultPort() : url.getPort();
    if (url.getHost().isEmpty() || port > 65_535) {
      throw new MalformedURLException("no host, or no such port");
    }
    return new Address(secure, url.getHost(), port, url.getPath().replaceAll("/+$", ""));
  }

  String authority() {
    return host + ":" + port;
  }

  @Override
  public String toString() {
    return (secure ? "https://" : "http://") + authority() + prefix;
  }
}
