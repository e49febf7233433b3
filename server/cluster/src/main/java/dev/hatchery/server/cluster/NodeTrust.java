package dev.hatchery.server.cluster;

import dev.hatchery.server.config.ServerConfig;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.CertPathBuilderException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;
import nl.altindag.ssl.pem.util.PemUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Admits the peers that {@code --cluster-ca} vouches for, and says why not. Thread-safe. */
final class NodeTrust implements X509TrustManager {
  private static final Logger LOG = LoggerFactory.getLogger(NodeTrust.class);

  /** Limits the rate of warnings, since a refused peer keeps trying and may be hostile. */
  private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(10);

  /** What the JDK passes for the key exchange of TLS 1.3. */
  private static final String ANY_EXCHANGE = "UNKNOWN";

  private final X509TrustManager authority;
  private final AtomicLong quietUntilNanos = new AtomicLong(System.nanoTime());

  private NodeTrust(X509TrustManager authority) {
    this.authority = authority;
  }

  /**
   * The context for both ends of the connections between nodes.
   *
   * @throws IllegalArgumentException if the authority is unreadable, or would refuse this node
   */
  static SSLContext context(ServerConfig.Tls identity, Path authorityFile) {
    X509TrustManager authority = load(authorityFile);
    checkOwn(identity.certificate(), authority);
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(
          new KeyManager[] {PemUtils.loadIdentityMaterial(identity.certificate(), identity.key())},
          new TrustManager[] {new NodeTrust(authority)},
          null);
      return context;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String exchange)
      throws CertificateException {
    try {
      authority.checkClientTrusted(chain, exchange);
    } catch (CertificateException e) {
      throw reported(chain, e);
    }
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String exchange)
      throws CertificateException {
    try {
      authority.checkServerTrusted(chain, exchange);
    } catch (CertificateException e) {
      throw reported(chain, e);
    }
  }

  /** None: a peer whose issuer is not listed would send no certificate, so none could be logged. */
  @Override
  public X509Certificate[] getAcceptedIssuers() {
    return new X509Certificate[0];
  }

  private static X509TrustManager load(Path file) {
    try {
      return PemUtils.loadTrustMaterial(file);
    } catch (RuntimeException e) {
      throw new IllegalArgumentException(
          "--cluster-ca needs a PEM file of certificates: " + e.getMessage(), e);
    }
  }

  /** A node that the others would refuse could start the cluster, and so keep them all out. */
  private static void checkOwn(Path certificate, X509TrustManager authority) {
    X509Certificate[] chain = PemUtils.loadCertificate(certificate).toArray(X509Certificate[]::new);
    try {
      authority.checkServerTrusted(chain, ANY_EXCHANGE);
      authority.checkClientTrusted(chain, ANY_EXCHANGE);
    } catch (CertificateException e) {
      throw new IllegalArgumentException(
          "the other nodes would refuse --tls-cert: " + explain(chain, e), e);
    }
  }

  private CertificateException reported(X509Certificate[] chain, CertificateException refusal) {
    String why = explain(chain, refusal);
    long now = System.nanoTime();
    long until = quietUntilNanos.get();
    if (now - until >= 0 && quietUntilNanos.compareAndSet(until, now + QUIET_NANOS)) {
      LOG.warn("Refused a node: {}", why);
    }
    // Pekko logs this message too, with the peer's address.
    return new CertificateException(why, refusal);
  }

  private static String explain(X509Certificate[] chain, CertificateException refusal) {
    Throwable cause = refusal;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    return "the certificate of '%s', issued by '%s', %s"
        .formatted(
            chain[0].getSubjectX500Principal(),
            chain[0].getIssuerX500Principal(),
            cause instanceof CertPathBuilderException
                ? "does not lead to --cluster-ca"
                : "is unfit: " + cause.getMessage());
  }
}
