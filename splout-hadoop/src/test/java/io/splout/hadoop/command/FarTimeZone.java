package io.splout.hadoop.command;

import java.util.TimeZone;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Runs a test class in New York's time zone, which has no 02:30 on 8 March 2026. */
final class FarTimeZone implements BeforeAllCallback, AfterAllCallback {
  private final TimeZone original = TimeZone.getDefault();

  @Override
  public void beforeAll(ExtensionContext context) {
    TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
  }

  @Override
  public void afterAll(ExtensionContext context) {
    TimeZone.setDefault(original);
  }
}
