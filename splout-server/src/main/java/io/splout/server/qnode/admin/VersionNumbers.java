package io.splout.server.qnode.admin;

import io.splout.error.SploutException;
import org.jspecify.annotations.Nullable;

/** Parses the version numbers that requests give in their paths and parameters. */
final class VersionNumbers {
  private VersionNumbers() {}

  static long parse(@Nullable String text) {
    if (text == null || !text.matches("\\d{1,18}")) {
      throw SploutException.badInput("'%.100s' is not a version. Give its number.".formatted(text));
    }
    return Long.parseLong(text);
  }
}
