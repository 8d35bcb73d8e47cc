package io.splout.client;

import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import org.jspecify.annotations.Nullable;

/** A QNode gave no answer. Unless the request was never sent, it may have taken effect. */
final class NoAnswerException extends SploutException {
  private static final long serialVersionUID = 1;

  private final boolean neverSent;

  NoAnswerException(String message, boolean neverSent, @Nullable Throwable cause) {
    super(ErrorCode.UNAVAILABLE, message, cause);
    this.neverSent = neverSent;
  }

  boolean neverSent() {
    return neverSent;
  }
}
