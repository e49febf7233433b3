package dev.hatchery.server.rest.http;

import java.time.Duration;
import java.util.concurrent.TimeoutException;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.EagerContentHandler;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.thread.Scheduler;

/**
 * Waits for request bodies without holding a thread. A short one has arrived before its request
 * goes on. What is left of a long one is thrown away after the reply: many clients read nothing
 * until they have sent everything, and would see a broken connection in place of the refusal.
 */
public final class BodyHandler extends EagerContentHandler {
  /** The longest body that counts as short. */
  static final int SHORT_BYTES = 16 * 1024;

  private static final Duration LONGEST_DISCARD = Duration.ofSeconds(10);

  public BodyHandler() {
    super(new RetainedContentLoaderFactory(SHORT_BYTES, -1, false));
  }

  @Override
  protected boolean onConditionsMet(Request request, Response response, Callback callback)
      throws Exception {
    if (request.getLength() <= SHORT_BYTES
        && !request.getHeaders().contains(HttpHeader.TRANSFER_ENCODING)) {
      return super.onConditionsMet(request, response, callback);
    }
    Request keptOpen =
        new Request.Wrapper(request) {
          @Override
          public boolean consumeAvailable() {
            // The servlet layer asks this as it ends, and would close the connection.
            return true;
          }
        };
    return nextHandler(
        keptOpen, response, Callback.from(() -> discardRest(request, callback), callback::failed));
  }

  private static void discardRest(Request request, Callback then) {
    Scheduler.Task deadline =
        request
            .getComponents()
            .getScheduler()
            .schedule(() -> request.fail(new TimeoutException()), LONGEST_DISCARD);
    Content.Source.consumeAll(
        request,
        Callback.from(
            () -> {
              deadline.cancel();
              then.succeeded();
            }));
  }
}
