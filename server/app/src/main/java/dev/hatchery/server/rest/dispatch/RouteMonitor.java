package dev.hatchery.server.rest.dispatch;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.hatchery.server.auth.Principal;
import dev.hatchery.server.auth.Role;
import dev.hatchery.server.rest.http.RequestIds;
import io.javalin.http.Context;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Times and logs the requests of one route. Labels come from the route, never from a request. */
final class RouteMonitor {
  private static final Logger LOG = LoggerFactory.getLogger("dev.hatchery.requests");

  private final Route route;
  private final MeterRegistry meters;
  private final Level level;
  private final Map<Integer, Timer> timersByStatus = new ConcurrentHashMap<>();

  RouteMonitor(Route route, MeterRegistry meters) {
    this.route = route;
    this.meters = meters;
    boolean administers = route.rule().role() == Role.ADMIN && !route.isRead();
    level = administers ? Level.INFO : Level.DEBUG;
  }

  /** The principal is null if the request was refused before it was admitted. */
  void record(Context ctx, @Nullable Principal principal, long nanos) {
    timersByStatus.computeIfAbsent(ctx.statusCode(), this::timer).record(nanos, NANOSECONDS);
    Level used = principal == null ? Level.DEBUG : level;
    if (LOG.isEnabledForLevel(used)) {
      // The query string is left out: it may hold a token.
      LOG.atLevel(used)
          .addKeyValue(RequestIds.LOG_KEY, RequestIds.of(ctx))
          .addKeyValue("subject", principal == null ? "-" : principal.subject())
          .addKeyValue("millis", NANOSECONDS.toMillis(nanos))
          .log("{} {} {}", ctx.method(), ctx.path(), ctx.statusCode());
    }
  }

  private Timer timer(int status) {
    return Timer.builder("hatchery.http.requests")
        .description("Time from a request's arrival to its reply")
        .tag("method", route.method().name())
        .tag("route", route.path())
        .tag("status", Integer.toString(status))
        .register(meters);
  }
}
