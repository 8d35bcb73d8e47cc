package io.splout.server.command;

import io.splout.server.auth.Credentials;
import io.splout.settings.Keys;
import io.splout.settings.Settings;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Map;

/** Provides the admin token for a command that deploys to a node in its own process. */
final class AdminToken {
  private static final int RANDOM_BYTES = 24;

  private AdminToken() {}

  /** Adds a random admin token if the settings turn access control on and have none. */
  static Settings ensuredIn(Settings settings) {
    if (!Credentials.areRequired(settings) || settings.get(Keys.ADMIN_TOKEN).isPresent()) {
      return settings;
    }
    byte[] random = new byte[RANDOM_BYTES];
    new SecureRandom().nextBytes(random);
    return settings.with(Map.of(Keys.ADMIN_TOKEN.key(), HexFormat.of().formatHex(random)));
  }
}
