package io.splout.server.command;

import java.net.URI;

/** Writes the address at which PostgreSQL's clients reach a tablespace. */
final class PsqlLine {
  private PsqlLine() {}

  /** Returns the connection string. With TLS, it makes the client check the certificate. */
  static String url(String qnodeUrl, String tablespace) {
    URI qnode = URI.create(qnodeUrl);
    return "postgresql://%s/%s%s"
        .formatted(
            qnode.getRawAuthority(),
            tablespace,
            qnode.getScheme().equals("https") ? "?sslmode=verify-full" : "");
  }

  /** Returns a command for a POSIX shell, which names the token and never writes it out. */
  static String command(String qnodeUrl, String tablespace, boolean needsToken) {
    String url = url(qnodeUrl, tablespace);
    boolean looksLikeGlob = url.contains("?") || url.contains("[");
    return (needsToken ? "PGPASSWORD=\"$SPLOUT_TOKEN\" psql " : "psql ")
        + (looksLikeGlob ? "'" + url + "'" : url);
  }
}
