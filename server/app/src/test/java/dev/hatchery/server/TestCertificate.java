package dev.hatchery.server;

import dev.hatchery.server.config.ServerConfig;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Instant;
import java.util.Date;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** Makes PEM files for 127.0.0.1. */
public final class TestCertificate {
  private TestCertificate() {}

  /** A new EC or RSA key, as PKCS #8 or in its algorithm's own form, and its certificate. */
  public static ServerConfig.Tls selfSigned(Path folder, String algorithm, boolean pkcs8)
      throws GeneralSecurityException, IOException, OperatorCreationException {
    boolean curve = algorithm.equals("EC");
    KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
    generator.initialize(curve ? 256 : 2048);
    KeyPair keys = generator.generateKeyPair();
    X500Principal name = new X500Principal("CN=test");
    Date from = Date.from(Instant.now().minusSeconds(60));
    Date until = Date.from(Instant.now().plusSeconds(3600));
    X509CertificateHolder certificate =
        new JcaX509v3CertificateBuilder(name, BigInteger.ONE, from, until, name, keys.getPublic())
            .addExtension(
                Extension.subjectAlternativeName,
                false,
                new GeneralNames(new GeneralName(GeneralName.iPAddress, "127.0.0.1")))
            .build(
                new JcaContentSignerBuilder(curve ? "SHA256withECDSA" : "SHA256withRSA")
                    .build(keys.getPrivate()));
    Object key = pkcs8 ? new JcaPKCS8Generator(keys.getPrivate(), null) : keys.getPrivate();
    return new ServerConfig.Tls(pem(folder, certificate), pem(folder, key));
  }

  public static Path pem(Path folder, Object content) throws IOException {
    Path file = Files.createTempFile(folder, "test", ".pem");
    try (JcaPEMWriter out = new JcaPEMWriter(Files.newBufferedWriter(file))) {
      out.writeObject(content);
    }
    return file;
  }
}
