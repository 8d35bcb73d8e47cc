package io.splout.server.qnode.admin;

import io.splout.wire.DNodeDetails;

/** Asks a DNode for the details of its status. */
@FunctionalInterface
public interface DNodeDetailsSource {
  /**
   * Returns the DNode's details. It blocks for a few seconds at most, and throws a SploutException
   * if the DNode does not answer.
   */
  DNodeDetails details(String dnode);
}
