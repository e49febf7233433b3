package dev.hatchery.client;

import static dev.hatchery.client.Futures.await;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * A client of one server, or of one cluster. Make one, share it, and close it at the end.
 *
 * <pre>{@code
 * try (Hatchery hatchery = Hatchery.connect("http://localhost:8420")) {
 *   World world = hatchery.createWorld("arena");
 *   long id = world.spawn("red,mov", new Body(64, 90));
 *   world.system("right", "red,mov", "function(e) e.x = (e.x + 1) % 128 end");
 *   try (Mirror mirror = world.mirror("mov")) {
 *     world.tick(10);
 *     Body body = mirror.awaitTick(10).get(id).as(Body.class);
 *   }
 * }
 * }</pre>
 *
 * <p>Calls block, and fail with a {@link HatcheryException}. {@link #async()} has the same calls as
 * futures. A call that meets a lost connection or a busy server is tried again, and every write
 * carries an idempotency key, so it happens once.
 */
public final class Hatchery implements AutoCloseable {
  private final Network network;
  private final AsyncHatchery async;

  private Hatchery(Settings settings) {
    network = new Network(settings);
    async = new AsyncHatchery(new Transport(network));
  }

  /** A client with no token and the default settings. It connects at its first call. */
  public static Hatchery connect(String... addresses) {
    return builder().address(addresses).build();
  }

  /** Starts a client that needs a token, TLS or other timeouts. */
  public static Builder builder() {
    return new Builder();
  }

  /** The same calls as futures. */
  public AsyncHatchery async() {
    return async;
  }

  /** A handle on a world. It asks the server nothing, so the world need not exist yet. */
  public World world(String name) {
    return async.world(name).blocking();
  }

  /** Creates an empty world. */
  public World createWorld(String name) {
    return await(async.createWorld(name)).blocking();
  }

  /** Creates a world from a world document, such as an {@linkplain World#export export}. */
  public World createWorld(Object document) {
    return await(async.createWorld(document)).blocking();
  }

  /** Creates a world from the world document in a JSON file. */
  public World createWorld(Path jsonFile) {
    return await(async.createWorld(jsonFile)).blocking();
  }

  /** The worlds that the token may see. */
  public List<WorldSummary> worlds() {
    return await(async.worlds());
  }

  /** Makes a token for another client. */
  public String mintToken(Grant grant) {
    return await(async.mintToken(grant));
  }

  /** Closes a subject's sockets, and refuses its tokens in every world from now on. */
  public void bar(String subject) {
    await(async.bar(subject));
  }

  /** Lifts a {@linkplain #bar bar} from the whole server. */
  public void unbar(String subject) {
    await(async.unbar(subject));
  }

  /** The subjects that are barred from the whole server. */
  public List<String> barred() {
    return await(async.barred());
  }

  /** Whether the server answers that it is alive, within the client's retries. */
  public boolean isAlive() {
    return await(async.isAlive());
  }

  /** Whether the server answers that it takes requests, within the client's retries. */
  public boolean isReady() {
    return await(async.isReady());
  }

  /** The server's metrics, in Prometheus' text format. */
  public String metrics() {
    return await(async.metrics());
  }

  /** The server's OpenAPI document, as YAML. */
  public String openApi() {
    return await(async.openApi());
  }

  /** Closes every stream and mirror, fails the calls that still wait, and ends the threads. */
  @Override
  public void close() {
    network.close();
  }

  /** Collects a client's settings. It belongs to one thread. */
  public static final class Builder {
    private final List<Address> addresses = new ArrayList<>();
    private Supplier<String> token = () -> "";
    private Duration timeout = Duration.ofSeconds(60);
    private @Nullable Duration retryFor;
    private @Nullable SSLContext tls;

    private Builder() {}

    /** Adds servers, such as {@code http://localhost:8420}. When one fails, the next is used. */
    public Builder address(String... urls) {
      for (String url : urls) {
        addresses.add(Address.parse(url));
      }
      return this;
    }

    /** Sends this token with every request. Null or blank is none, as an open server needs. */
    public Builder token(@Nullable String token) {
      return token(() -> token == null ? "" : token);
    }

    /** Asks for the token before every request and reconnection, so that it can be renewed. */
    public Builder token(Supplier<String> source) {
      this.token = source;
      return this;
    }

    /** Sets how long to wait for one answer, or for a mirror. The default is 60 seconds. */
    public Builder timeout(Duration timeout) {
      if (timeout.toMillis() <= 0) {
        throw new IllegalArgumentException("the timeout must be at least a millisecond");
      }
      this.timeout = timeout;
      return this;
    }

    /**
     * Sets how long after its first failure a call is still tried again. Zero switches retries off.
     * The default is 5 seconds, or 30 with several addresses, which outlasts a failover.
     */
    public Builder retryFor(Duration window) {
      this.retryFor = window;
      return this;
    }

    /** Uses this context for {@code https} addresses, in place of the JVM's default. */
    public Builder tls(SSLContext context) {
      this.tls = context;
      return this;
    }

    /** Trusts only the certificates in a PEM file, such as a private authority's. */
    public Builder trust(Path pemFile) {
      try (InputStream pem = Files.newInputStream(pemFile)) {
        KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
        trusted.load(null, null);
        for (Certificate certificate :
            CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
          trusted.setCertificateEntry("trusted-" + trusted.size(), certificate);
        }
        TrustManagerFactory trust =
            TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(trusted);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        return tls(context);
      } catch (IOException | GeneralSecurityException e) {
        throw new IllegalArgumentException(
            "cannot read certificates from " + pemFile + ": " + e, e);
      }
    }

    /** Makes the client. It connects at its first call. */
    public Hatchery build() {
      List<Address> distinct = addresses.stream().distinct().toList();
      if (distinct.isEmpty()) {
        throw new IllegalArgumentException("give at least one address");
      }
      Duration window =
          retryFor != null ? retryFor : Duration.ofSeconds(distinct.size() > 1 ? 30 : 5);
      return new Hatchery(new Settings(distinct, token, timeout, window, tls));
    }
  }
}
