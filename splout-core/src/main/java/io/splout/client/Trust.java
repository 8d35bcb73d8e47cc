package io.splout.client;

import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.settings.Keys;
import io.splout.settings.Setting;
import io.splout.settings.Settings;
import java.io.File;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** Chooses the certificates that a client trusts over TLS. */
public final class Trust {
  private Trust() {}

  /** Whether the settings name certificates, in place of the JVM's. */
  public static boolean isConfigured(Settings settings) {
    return settings.get(Keys.TLS_TRUSTSTORE).isPresent()
        || settings.get(Keys.TLS_KEYSTORE).isPresent();
  }

  /**
   * Trusts {@code tls.truststore}, else the certificates in {@code tls.keystore}, else the JVM's.
   */
  public static SSLContext context(Settings settings) {
    boolean hasTruststore = settings.get(Keys.TLS_TRUSTSTORE).isPresent();
    Setting<Optional<String>> store = hasTruststore ? Keys.TLS_TRUSTSTORE : Keys.TLS_KEYSTORE;
    Setting<String> password =
        hasTruststore ? Keys.TLS_TRUSTSTORE_PASSWORD : Keys.TLS_KEYSTORE_PASSWORD;
    Optional<String> file = settings.get(store);
    try {
      if (file.isEmpty()) {
        return SSLContext.getDefault();
      }
      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(KeyStore.getInstance(new File(file.get()), settings.get(password).toCharArray()));
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return context;
    } catch (GeneralSecurityException | IOException | IllegalArgumentException e) {
      throw new SploutException(
          ErrorCode.USAGE,
          "Cannot read the certificates in %s (%s). Check %s and %s."
              .formatted(
                  file.orElse("the JVM's truststore"), e.getMessage(), store.key(), password.key()),
          e);
    }
  }
}
