package dev.hatchery.server.membership;

import java.util.Locale;

/** Where a node listens for the others. */
public record NodeAddress(String host, int port) {
  /** Reads {@code HOST:PORT}, with an IPv6 host in brackets. */
  public static NodeAddress parse(String text) {
    int colon = text.lastIndexOf(':');
    String host = text.substring(0, Math.max(colon, 0)).strip();
    String port = text.substring(colon + 1).strip();
    if (!host.matches("[\\w.-]+|\\[[\\p{XDigit}:.]+]") || !port.matches("\\d{1,5}")) {
      throw new IllegalArgumentException(
          "a cluster address must read HOST:PORT, not '" + text + "'");
    }
    return new NodeAddress(host, Integer.parseInt(port));
  }

  public NodeAddress {
    if (port < 1 || port > 65_535) {
      throw new IllegalArgumentException("a cluster port must be from 1 to 65535");
    }
    // Pekko compares addresses as text.
    host = host.equalsIgnoreCase("localhost") ? "127.0.0.1" : host.toLowerCase(Locale.ROOT);
  }

  @Override
  public String toString() {
    return host + ":" + port;
  }
}
