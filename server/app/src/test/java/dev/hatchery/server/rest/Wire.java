package dev.hatchery.server.rest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A connection to a server of the test's own, for requests that an HTTP client would not send. */
public final class Wire implements AutoCloseable {
  private static final Pattern LENGTH = Pattern.compile("(?i)content-length: (\\d+)");

  private final Socket socket;

  public Wire(int port) throws IOException {
    socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setSoTimeout(60_000);
  }

  /** Sends the lines of a request's head, and gives the reply. */
  public static String exchange(int port, String... lines) throws IOException {
    try (Wire wire = new Wire(port)) {
      return wire.head(lines).reply();
    }
  }

  public Wire head(String... lines) throws IOException {
    return send(String.join("\r\n", lines) + "\r\n\r\n");
  }

  public Wire send(String text) throws IOException {
    socket.getOutputStream().write(text.getBytes(ISO_8859_1));
    return this;
  }

  public boolean hasReply() throws IOException {
    return socket.getInputStream().available() > 0;
  }

  /** The head of the next reply, with its body if that has a declared length. */
  public String reply() throws IOException {
    StringBuilder reply = new StringBuilder();
    while (reply.indexOf("\r\n\r\n") < 0) {
      int next = socket.getInputStream().read();
      if (next < 0) {
        throw new IOException("the connection ended after: " + reply);
      }
      reply.append((char) next);
    }
    Matcher length = LENGTH.matcher(reply);
    int bytes = length.find() ? Integer.parseInt(length.group(1)) : 0;
    return reply + new String(socket.getInputStream().readNBytes(bytes), ISO_8859_1);
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
