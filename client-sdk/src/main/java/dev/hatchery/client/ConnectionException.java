package dev.hatchery.client;

import java.security.cert.CertificateException;
import org.jspecify.annotations.Nullable;

/** No answer came in time, and the call changed nothing: it was a read, or was never sent. */
public final class ConnectionException extends HatcheryException {
  private static final long serialVersionUID = 1;

  ConnectionException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  static ConnectionException to(Address address, Throwable cause) {
    String why = isAboutCertificate(cause) ? ", whose certificate is not accepted: " : ": ";
    return new ConnectionException("cannot reach " + address + why + cause.getMessage(), cause);
  }

  private static boolean isAboutCertificate(@Nullable Throwable failure) {
    return failure != null
        && (failure instanceof CertificateException || isAboutCertificate(failure.getCause()));
  }
}
