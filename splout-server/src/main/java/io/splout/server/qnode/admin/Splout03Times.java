package io.splout.server.qnode.admin;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Formats times as Splout 0.3 does. They are in UTC, so that all QNodes give the same text. */
public final class Splout03Times {
  private static final DateTimeFormatter FORMAT =
      DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

  private Splout03Times() {}

  public static String text(long millis) {
    return FORMAT.format(Instant.ofEpochMilli(millis));
  }
}
