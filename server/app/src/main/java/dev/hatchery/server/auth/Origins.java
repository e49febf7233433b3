package dev.hatchery.server.auth;

import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.error.Wording;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Which web pages may call the server: its own, and those that the operator allows. An open server
 * also insists on a loopback {@code Host}, or any page could reach it by rebinding its own DNS
 * name.
 */
public final class Origins {
  private static final String ANY = "*";
  private static final Pattern ORIGIN = Pattern.compile("([a-z][a-z0-9+.-]*)://([^/\\s]+)/?");
  private static final Pattern LOOPBACK =
      Pattern.compile("(?:localhost\\.?|127(?:\\.\\d{1,3}){3}|\\[::1])(:\\d+)?");

  private final Set<String> allowed;
  private final boolean open;

  /** With {@code open}, callers need no token. */
  public Origins(List<String> allowed, boolean open) {
    this.allowed = allowed.stream().map(Origins::allowable).collect(Collectors.toSet());
    this.open = open;
  }

  /** Refuses with {@code forbidden} a request whose headers show a foreign page. */
  public void check(@Nullable String origin, @Nullable String host) {
    String ownHost = host == null ? "" : host.toLowerCase(Locale.ROOT);
    if (open && host != null && !LOOPBACK.matcher(ownHost).matches()) {
      throw new HatcheryException(
          ErrorCode.FORBIDDEN,
          "this server has no admin token, so it answers only as localhost, not as "
              + Wording.quote(host)
              + "; start it with --admin-token");
    }
    if (origin != null && !admits(origin.toLowerCase(Locale.ROOT), ownHost)) {
      throw new HatcheryException(
          ErrorCode.FORBIDDEN,
          "pages from " + Wording.quote(origin) + " are not admitted; see --allow-origin");
    }
  }

  private boolean admits(String origin, String host) {
    if (allowed.contains(ANY) || allowed.contains(origin)) {
      return true;
    }
    Matcher parts = ORIGIN.matcher(origin);
    return parts.matches() && isSameServer(parts.group(1), parts.group(2), host);
  }

  private static boolean isSameServer(String scheme, String authority, String host) {
    Matcher page = LOOPBACK.matcher(withoutDefaultPort(scheme, authority));
    Matcher server = LOOPBACK.matcher(withoutDefaultPort(scheme, host));
    return (page.matches() && server.matches())
        ? String.valueOf(page.group(1)).equals(String.valueOf(server.group(1)))
        : withoutDefaultPort(scheme, authority).equals(withoutDefaultPort(scheme, host));
  }

  /** The origin as a browser would send it. */
  private static String allowable(String given) {
    String origin = given.strip().toLowerCase(Locale.ROOT);
    if (origin.equals(ANY) || origin.equals("null")) {
      return origin;
    }
    Matcher parts = ORIGIN.matcher(origin);
    if (!parts.matches() || origin.contains(ANY)) {
      throw new IllegalArgumentException(
          "--allow-origin takes '*' or an origin such as https://game.example, not "
              + Wording.quote(given));
    }
    return parts.group(1) + "://" + withoutDefaultPort(parts.group(1), parts.group(2));
  }

  private static String withoutDefaultPort(String scheme, String authority) {
    String port = scheme.equals("https") ? ":443" : ":80";
    return authority.endsWith(port)
        ? authority.substring(0, authority.length() - port.length())
        : authority;
  }
}
