package io.splout.server.process;

import java.util.concurrent.ThreadFactory;

/** Makes named daemon threads, which do not keep the process alive. */
public final class Workers {
  private Workers() {}

  public static ThreadFactory daemons(String name) {
    return work -> {
      Thread thread = new Thread(work, name);
      thread.setDaemon(true);
      return thread;
    };
  }
}
