package io.splout.server.command;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PsqlLineTest {
  @Test
  void aPlainAddressNeedsNoQuotes() {
    assertThat(PsqlLine.command("http://127.0.0.1:4412", "shop", false))
        .isEqualTo("psql postgresql://127.0.0.1:4412/shop");
  }

  @Test
  void anIpv6AddressIsQuoted() {
    assertThat(PsqlLine.command("http://[::1]:4412", "shop", false))
        .isEqualTo("psql 'postgresql://[::1]:4412/shop'");
  }

  @Test
  void withTlsTheCertificateIsCheckedBeforeTheTokenIsSent() {
    assertThat(PsqlLine.command("https://sql.example:4412", "shop", true))
        .isEqualTo(
            "PGPASSWORD=\"$SPLOUT_TOKEN\" psql"
                + " 'postgresql://sql.example:4412/shop?sslmode=verify-full'");
  }
}
