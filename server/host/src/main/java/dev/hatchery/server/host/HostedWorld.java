package dev.hatchery.server.host;

import dev.hatchery.server.host.context.Services;
import dev.hatchery.server.host.history.EntityTracer;
import dev.hatchery.server.host.history.Loaded;
import dev.hatchery.server.host.idempotency.Ticket;
import dev.hatchery.server.host.model.Caller;
import dev.hatchery.server.host.model.Ending;
import dev.hatchery.server.host.model.EntityHistory;
import dev.hatchery.server.host.model.Head;
import dev.hatchery.server.host.model.Listening;
import dev.hatchery.server.host.model.LogLine;
import dev.hatchery.server.host.model.Moment;
import dev.hatchery.server.host.model.Reply;
import dev.hatchery.server.host.model.Summary;
import dev.hatchery.server.host.model.Ticked;
import dev.hatchery.server.host.model.Trial;
import dev.hatchery.server.host.model.WorldListener;
import dev.hatchery.server.host.presence.Players;
import dev.hatchery.server.host.writer.Session;
import dev.hatchery.server.host.writer.Write;
import dev.hatchery.engine.Snapshot;
import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.error.Wording;
import dev.hatchery.engine.model.Schedule;
import dev.hatchery.engine.model.SystemDef;
import dev.hatchery.engine.model.SystemStatus;
import dev.hatchery.server.config.Limit;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A world on this server. Thread-safe. Nothing it gives could be lost in a crash, and its futures
 * fail only with {@link HatcheryException}. They mostly complete on a thread that all worlds share,
 * so whatever depends on them must be quick or go to another thread.
 */
public final class HostedWorld {
  private final String name;
  private final Services services;
  private final Players players = new Players();
  private volatile Standing standing;
  private volatile long incarnation;

  HostedWorld(String name, Services services) {
    this.name = name;
    this.services = services;
    String detail = "the world " + Wording.quote(name) + " is being loaded";
    this.standing =
        new Standing.Down(
            Summary.unknown(name), new HatcheryException(ErrorCode.UNAVAILABLE, detail), true);
  }

  public String name() {
    return name;
  }

  /** Differs between worlds that have had the same name, and survives restarts and moves. */
  public long incarnation() {
    return incarnation;
  }

  public CompletableFuture<Summary> summary() {
    return current(
        session -> CompletableFuture.completedFuture(session.audience().head().summary()));
  }

  /** The latest state, which includes every write acknowledged before the call. */
  public CompletableFuture<Snapshot> read() {
    return current(Session::snapshot);
  }

  /**
   * The state at a moment: {@code not_found} in the future, {@code history_gone} past retention.
   */
  public CompletableFuture<Snapshot> read(Moment moment) {
    if (moment.equals(Moment.NOW)) {
      return read();
    }
    return current(
        session -> {
          Head head = session.audience().head();
          return head.snapshot() != null && moment.isAt(head.position())
              ? CompletableFuture.completedFuture(head.snapshot())
              : session.archive().read(moment);
        });
  }

  /** Does a write, with no regard to the caller's key. */
  public <T> CompletableFuture<T> submit(Write<T> write, Caller caller) {
    return serve(session -> session.submit(write, caller, Ticket.none()));
  }

  /**
   * Does a write, unless the caller's key shows that it has been done: then the first reply is
   * given again. With a key, this call blocks while it asks the store.
   *
   * @param render makes the reply, on one of the host's threads
   */
  public <T> CompletableFuture<Reply> submit(
      Write<T> write, Caller caller, Function<T, Reply> render) {
    return serve(
        session ->
            session
                .receipts()
                .once(
                    name,
                    caller,
                    render,
                    ticket -> session.submit(write, caller, ticket)));
  }

  public <T> CompletableFuture<Trial<T>> dryRun(Write.Rehearsable<T> write) {
    return serve(session -> session.dryRun(write));
  }

  /** Tries one tick with a system in place. */
  public CompletableFuture<Trial<Ticked>> trySystem(SystemDef system) {
    return serve(session -> session.trySystem(system));
  }

  /** The systems in run order. */
  public CompletableFuture<List<SystemStatus>> systems() {
    return serve(Session::systems);
  }

  public CompletableFuture<Schedule> schedule() {
    return serve(Session::schedule);
  }

  /**
   * Who changed an entity's fields between the ends of two ticks.
   *
   * @param field null for all fields
   * @param from null for the start of history
   * @param to null for now
   */
  public CompletableFuture<EntityHistory> history(
      long id, @Nullable String field, @Nullable Long from, @Nullable Long to) {
    long maxBytes = services.limits().get(Limit.MAX_ROW_BYTES);
    return current(
        session -> {
          if (from != null && to != null && from > to) {
            throw HatcheryException.invalid("'from' must not be after 'to'");
          }
          return session
              .archive()
              .replay(
                  from == null ? null : Moment.tick(from),
                  to == null ? Moment.NOW : Moment.tick(to),
                  (replay, end) -> new EntityTracer(id, field).trace(replay, end, maxBytes));
        });
  }

  /** The latest printed lines that come after an id, oldest first. */
  public List<LogLine> log(long afterId) {
    return standing.session().audience().printed().after(afterId);
  }

  /** Tells a listener of the present state, and then of every commit. */
  public Listening listen(WorldListener listener) {
    return standing.session().listen(listener);
  }

  /** Notes that a player's first socket has opened, or its last has closed. */
  public synchronized void setPresent(String subject, boolean present) {
    players.set(subject, present);
    if (standing instanceof Standing.Served served) {
      served.session().updatePresence(subject, present);
    }
  }

  Standing standing() {
    return standing;
  }

  Optional<Session> session() {
    return standing instanceof Standing.Served served
        ? Optional.of(served.session())
        : Optional.empty();
  }

  /** Starts serving. When that ends, {@code onEnd} hears the last summary and the reason. */
  synchronized void serve(Loaded loaded, BiConsumer<Summary, Ending> onEnd) {
    Session session = new Session(loaded, services, players, onEnd);
    incarnation = loaded.home().lease().worldId();
    standing = new Standing.Served(session);
    players.doubt();
    session.wake();
  }

  synchronized void takeDown(Summary last, HatcheryException refusal, boolean reload) {
    standing = new Standing.Down(last, refusal, reload);
  }

  private <T> CompletableFuture<T> serve(Function<Session, CompletableFuture<T>> request) {
    return services.health().guard(() -> request.apply(standing.session()));
  }

  private <T> CompletableFuture<T> current(Function<Session, CompletableFuture<T>> read) {
    return serve(session -> session.whenCurrent(() -> read.apply(session)));
  }
}
