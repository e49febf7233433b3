package dev.hatchery.server;

import dev.hatchery.server.config.ServerConfig;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLContext;
import nl.altindag.ssl.SSLFactory;
import nl.altindag.ssl.pem.util.PemUtils;

/** Makes a server's TLS identity from a certificate chain and its key. */
final class PemFiles {
  private static final Map<String, String> SIGNATURES =
      Map.of("RSA", "SHA256withRSA", "EC", "SHA256withECDSA");

  private PemFiles() {}

  static SSLContext load(ServerConfig.Tls files) {
    try {
      for (Path file : List.of(files.certificate(), files.key())) {
        if (!Files.isReadable(file)) {
          throw new GeneralSecurityException("cannot read " + file);
        }
      }
      PublicKey certified = PemUtils.loadCertificate(files.certificate()).get(0).getPublicKey();
      if (!arePair(certified, PemUtils.loadPrivateKey(files.key()))) {
        throw new GeneralSecurityException("the key is not the certificate's");
      }
      return SSLFactory.builder()
          .withIdentityMaterial(PemUtils.loadIdentityMaterial(files.certificate(), files.key()))
          .build()
          .getSslContext();
    } catch (GeneralSecurityException | RuntimeException e) {
      throw new StartupException(
          "--tls-cert and --tls-key need a PEM certificate chain and its unencrypted key: "
              + e.getMessage(),
          e);
    }
  }

  /** A wrong key would otherwise show only as failed handshakes, on the clients' side. */
  private static boolean arePair(PublicKey certified, PrivateKey key)
      throws GeneralSecurityException {
    Signature signature =
        Signature.getInstance(
            SIGNATURES.getOrDefault(certified.getAlgorithm(), certified.getAlgorithm()));
    signature.initSign(key);
    byte[] signed = signature.sign();
    signature.initVerify(certified);
    return signature.verify(signed);
  }
}
