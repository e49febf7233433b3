package dev.hatchery.server.rest.dispatch;

import dev.hatchery.engine.Snapshot;
import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.json.DocumentJson;
import dev.hatchery.engine.json.Formats;
import dev.hatchery.engine.json.JsonInput;
import dev.hatchery.engine.json.JsonOutput;
import dev.hatchery.engine.json.Member;
import dev.hatchery.engine.json.Members;
import dev.hatchery.engine.model.ComponentDef;
import dev.hatchery.engine.model.Definition;
import dev.hatchery.engine.model.ModuleDef;
import dev.hatchery.engine.model.SystemDef;
import dev.hatchery.engine.model.WorldDocument;
import dev.hatchery.server.auth.Principal;
import dev.hatchery.server.auth.Role;
import dev.hatchery.server.config.Limit;
import dev.hatchery.server.host.HostedWorld;
import dev.hatchery.server.host.memory.HeapGuard;
import dev.hatchery.server.host.memory.RequestQuota;
import dev.hatchery.server.host.model.Caller;
import dev.hatchery.server.host.model.CommandResult;
import dev.hatchery.server.host.model.Moment;
import dev.hatchery.server.host.model.Requester;
import dev.hatchery.server.host.writer.Write;
import dev.hatchery.server.rest.http.RequestBody;
import dev.hatchery.server.rest.http.Response;
import dev.hatchery.server.rest.http.WaitingClient;
import io.javalin.http.Context;
import java.security.MessageDigest;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * One admitted request, as an endpoint sees it. It passes from thread to thread with the request's
 * future; its body and headers may only be read before the endpoint returns.
 */
public final class ApiCall implements AutoCloseable {
  private static final String KEY_HEADER = "Idempotency-Key";
  private static final int MAX_KEY_CHARS = 255;
  private static final byte[] EMPTY_OBJECT = {'{', '}'};

  private final Context ctx;
  private final ApiContext context;
  private final ReadPool reads;
  private final Admission admission;
  private final Parameters parameters;
  private final RequestBody body;
  private final WaitingClient client;
  private final @Nullable MessageDigest fingerprint;

  ApiCall(
      Context ctx,
      Route route,
      Admission admission,
      ApiContext context,
      ReadPool reads,
      RequestQuota.Share share) {
    this.ctx = ctx;
    this.context = context;
    this.reads = reads;
    this.admission = admission;
    parameters = Parameters.parse(ctx.queryString(), route.parameters());
    fingerprint = ctx.header(KEY_HEADER) == null ? null : fingerprint(ctx);
    body = new RequestBody(ctx.req(), context.limits(), share, fingerprint);
    client = new WaitingClient(ctx);
  }

  public ApiContext context() {
    return context;
  }

  public Principal principal() {
    return admission.principal();
  }

  /** The caller's token, for acting on its behalf at another node. */
  public @Nullable String token() {
    return Admission.bearer(ctx);
  }

  /** The world in the path, or {@link Principal#ALL_WORLDS} if the route has none. */
  public String worldName() {
    return admission.world();
  }

  /** The world in the path, or {@code not_found}. */
  public HostedWorld world() {
    return context.host().world(worldName());
  }

  /** For work that changes nothing, and so need not be done once the client has gone. */
  public Requester requester() {
    return client;
  }

  public String path(String name) {
    return ctx.pathParam(name);
  }

  public long entityId() {
    return Parameters.natural("id", path("id"));
  }

  public Parameters parameters() {
    return parameters;
  }

  /** Refuses with {@code too_large} an amount past a limit. */
  public void check(Limit limit, long amount) {
    if (amount > context.limits().get(limit)) {
      throw new HatcheryException(ErrorCode.TOO_LARGE, context.limits().exceeded(limit));
    }
  }

  public void checkScript(Definition definition) {
    String script = null;
    if (definition instanceof SystemDef system) {
      script = system.script();
    } else if (definition instanceof ModuleDef module) {
      script = module.script();
    } else if (definition instanceof ComponentDef component) {
      script = component.init();
      String migrate = component.migrate();
      check(Limit.MAX_SCRIPT_CHARS, migrate == null ? 0 : migrate.length());
    }
    check(Limit.MAX_SCRIPT_CHARS, script == null ? 0 : script.length());
  }

  /** Refuses unless the caller has the role on a world that the request names beside its path. */
  public void require(Role least, String world) {
    context.access().require(principal(), least, world);
  }

  public <T extends @Nullable Object> T body(Function<JsonInput, T> reader) {
    byte[] bytes = bodyBytes();
    if (bytes.length == 0) {
      throw new HatcheryException(ErrorCode.INVALID_JSON, "this request needs a JSON body");
    }
    return JsonInput.read(Formats.json(), bytes, reader);
  }

  /** Reads a body that is an object. No body at all counts as an empty one. */
  public Members members(Member<?>... known) {
    byte[] bytes = bodyBytes();
    boolean blank =
        IntStream.range(0, bytes.length).allMatch(i -> Character.isWhitespace(bytes[i]));
    return JsonInput.read(Formats.json(), blank ? EMPTY_OBJECT : bytes, in -> in.object(known));
  }

  /** Reads a world document, whose entities can be iterated until the call has been answered. */
  public WorldDocument document(@Nullable String defaultName) {
    long maxHeldBytes = context.limits().get(Limit.MAX_DOCUMENT_PART_BYTES);
    HeapGuard heap = context.host().memory().heap();
    DocumentJson.Source source = body.document(heap);
    WorldDocument document = heap.guard(() -> DocumentJson.read(source, defaultName, maxHeldBytes));
    for (Definition.Kind kind : Definition.Kind.values()) {
      document.definitions().all(kind).forEach(this::checkScript);
    }
    return document;
  }

  /** The state of the world at the moment that the parameters choose. */
  public CompletableFuture<Snapshot> snapshot() {
    return world().read(parameters.moment(), client);
  }

  /** Answers with an object that is quickly made from {@link #snapshot}. */
  public CompletableFuture<Response> read(BiConsumer<JsonOutput, Snapshot> members) {
    return snapshot().thenApply(state -> Response.object(out -> members.accept(out, state)));
  }

  /** Answers from the chosen state on a thread for slow reads, and holds none while it waits. */
  public CompletableFuture<Response> readSlowly(Function<Snapshot, Response> read) {
    HostedWorld world = world();
    Moment moment = parameters.moment();
    return readSlowly(() -> world.read(moment, client), read);
  }

  /**
   * The same for any state, which is asked for when the read's turn comes, unless the client has
   * gone by then.
   */
  public <S> CompletableFuture<Response> readSlowly(
      Supplier<CompletableFuture<S>> state, Function<S, Response> read) {
    HeapGuard heap = context.host().memory().heap();
    Supplier<CompletableFuture<S>> ifWanted =
        () -> {
          client.checkPresent();
          return state.get();
        };
    return reads.submit(worldName(), ifWanted, found -> heap.guard(() -> read.apply(found)));
  }

  /** Where a read that may take long should run. */
  public Executor slowReads() {
    return reads.of(worldName());
  }

  /** Who writes, with the request's idempotency key. Call it once, after reading the body. */
  public Caller caller() {
    Caller caller = Caller.of(principal().subject());
    String key = ctx.header(KEY_HEADER);
    if (key == null || fingerprint == null) {
      return caller;
    }
    if (key.isEmpty() || key.length() > MAX_KEY_CHARS) {
      throw HatcheryException.invalid(
          KEY_HEADER + " must be 1 to " + MAX_KEY_CHARS + " characters");
    }
    return caller.withKey(key, fingerprint.digest());
  }

  /** Commits a write to the world in the path. */
  public <T> CompletableFuture<Response> write(Write<T> write, Function<T, Response> render) {
    return fingerprint == null
        ? world().submit(write, caller()).thenApply(render)
        : world()
            .submit(write, caller(), render.andThen(Response::toReply))
            .thenApply(Response::of);
  }

  public CompletableFuture<Response> write(
      Command command, Function<CommandResult, Response> render) {
    return write(new Write.Apply(command), render);
  }

  /** Commits a write, or with {@code dryRun} only tries it and adds {@code diff} to the answer. */
  public <T> CompletableFuture<Response> writeOrDryRun(
      Write.DryRunnable<T> write, WriteReply<T> report) {
    return parameters.flag("dryRun")
        ? world().dryRun(write, client).thenApplyAsync(report::ofDryRun, slowReads())
        : write(write, report::of);
  }

  @Override
  public void close() {
    client.close();
    body.close();
  }

  private byte[] bodyBytes() {
    return body.bytes(
        principal().role() == Role.PLAYER ? Limit.MAX_PLAYER_MESSAGE_BYTES : Limit.MAX_BODY_BYTES);
  }

  /** Starts the digest that tells a repeat of this request from another with the same key. */
  private static MessageDigest fingerprint(Context ctx) {
    return DigestUtils.updateDigest(
        DigestUtils.getSha256Digest(), ctx.method() + " " + ctx.path() + "\n");
  }
}
