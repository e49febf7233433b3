package dev.hatchery.server.rest.http;

import io.javalin.http.Context;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;

/** Gives each request an id that its reply and its log lines share. */
public final class RequestIds {
  public static final String HEADER = "X-Request-Id";
  public static final String LOG_KEY = "requestId";

  private static final Pattern FIT_TO_LOG = Pattern.compile("[\\w.:-]{1,64}");

  private RequestIds() {}

  /** Keeps the id that a client or a proxy chose, if it is a plain one. */
  public static void assign(Context ctx) {
    String given = ctx.header(HEADER);
    ctx.header(
        HEADER,
        given != null && FIT_TO_LOG.matcher(given).matches()
            ? given
            : HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong()));
  }

  public static String of(Context ctx) {
    return String.valueOf(ctx.res().getHeader(HEADER));
  }
}
