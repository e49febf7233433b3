package dev.hatchery.server.cluster;

import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.model.Names;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.URIUtil;

/** Stands before the routes, and relays whatever concerns a world that another node serves. */
final class Router extends Handler.Wrapper {
  private static final Pattern WORLD = Pattern.compile("/+v1/+worlds/+([^/]+)");

  private final Function<String, Optional<String>> otherOwner;
  private final Relay relay;

  Router(Function<String, Optional<String>> otherOwner, Relay relay) {
    this.otherOwner = otherOwner;
    this.relay = relay;
    addBean(relay);
  }

  @Override
  public void setServer(Server server) {
    super.setServer(server);
    relay.setServer(server);
  }

  @Override
  public boolean handle(Request request, Response response, Callback callback) throws Exception {
    Optional<String> owner =
        request.getHeaders().contains(Relay.RELAYED)
            ? Optional.empty()
            : worldOf(request).flatMap(otherOwner);
    return owner.isPresent()
        ? relay.relay(owner.get(), request, response, callback)
        : super.handle(request, response, callback);
  }

  private static Optional<String> worldOf(Request request) {
    Matcher path = WORLD.matcher(Objects.requireNonNullElse(request.getHttpURI().getPath(), ""));
    try {
      return path.lookingAt()
          ? Optional.of(Names.check("world", URIUtil.decodePath(path.group(1))))
          : Optional.empty();
    } catch (HatcheryException | IllegalArgumentException badName) {
      // The local routes will refuse the name.
      return Optional.empty();
    }
  }
}
