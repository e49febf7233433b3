package dev.hatchery.server.cluster;

import dev.hatchery.server.TestCertificate;
import dev.hatchery.server.config.ServerConfig;
import java.math.BigInteger;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Instant;
import java.util.Date;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A private CA, which issues PEM files for nodes on 127.0.0.1. */
final class TestAuthority {
  private final Path folder;
  private final X500Principal name;
  private final KeyPair keys = newKeys();
  private final Path certificate;

  TestAuthority(Path folder, String commonName) throws Exception {
    this.folder = folder;
    name = new X500Principal("CN=" + commonName);
    certificate =
        sign(
            draft(name, keys, inAnHour())
                .addExtension(Extension.basicConstraints, true, new BasicConstraints(true)));
  }

  Path certificate() {
    return certificate;
  }

  ServerConfig.Tls issue(String node) throws Exception {
    return issue(node, inAnHour(), KeyPurposeId.id_kp_serverAuth, KeyPurposeId.id_kp_clientAuth);
  }

  ServerConfig.Tls issue(String node, Instant until, KeyPurposeId... purposes) throws Exception {
    KeyPair own = newKeys();
    GeneralNames names = new GeneralNames(new GeneralName(GeneralName.iPAddress, "127.0.0.1"));
    return new ServerConfig.Tls(
        sign(
            draft(new X500Principal("CN=" + node), own, until)
                .addExtension(Extension.subjectAlternativeName, false, names)
                .addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(purposes))),
        TestCertificate.pem(folder, new JcaPKCS8Generator(own.getPrivate(), null)));
  }

  static Instant inAnHour() {
    return Instant.now().plusSeconds(3600);
  }

  private X509v3CertificateBuilder draft(X500Principal subject, KeyPair own, Instant until) {
    return new JcaX509v3CertificateBuilder(
        name,
        BigInteger.valueOf(System.nanoTime()).abs(),
        Date.from(Instant.now().minusSeconds(3600)),
        Date.from(until),
        subject,
        own.getPublic());
  }

  private Path sign(X509v3CertificateBuilder draft) throws Exception {
    return TestCertificate.pem(
        folder,
        draft.build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate())));
  }

  private static KeyPair newKeys() throws Exception {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
    generator.initialize(256);
    return generator.generateKeyPair();
  }
}
