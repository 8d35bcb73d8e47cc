package io.splout.server;

import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;

/** Runs Node.js for a test. Where it is not installed, the test is skipped, except in CI. */
public final class NodeJs {
  private NodeJs() {}

  public static Process start(ProcessBuilder command) throws IOException {
    try {
      return command.start();
    } catch (IOException e) {
      if ("true".equals(System.getenv("CI"))) {
        throw e;
      }
      return abort("Node is not installed, so JavaScript is not tested.");
    }
  }
}
