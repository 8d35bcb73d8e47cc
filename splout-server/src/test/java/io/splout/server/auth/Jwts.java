package io.splout.server.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.Signature;
import java.time.Instant;
import java.util.Base64;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Signs tokens with the JDK alone, so that tests do not depend on the library that verifies. */
public final class Jwts {
  public static final String SECRET = "a-signing-secret-of-more-than-32-characters";

  private Jwts() {}

  /** Returns claims that last an hour. In {@code rows}, single quotes stand for double ones. */
  public static String claims(String tablespace, String rows) {
    return claims(tablespace, rows, Instant.now().plusSeconds(3600));
  }

  public static String claims(String tablespace, String rows, Instant expires) {
    return "{'exp': %d.%03d, 'tablespace': '%s', 'rows': %s}"
        .formatted(expires.getEpochSecond(), expires.getNano() / 1_000_000, tablespace, rows);
  }

  /** Signs with {@link #SECRET}. In the claims, single quotes stand for double ones. */
  public static String sign(String claims) {
    return sign(claims, "HS256", SECRET.getBytes(UTF_8));
  }

  static String sign(String claims, String algorithm, byte[] secret) {
    String text = unsigned(claims, algorithm);
    try {
      Mac mac = Mac.getInstance("HmacSHA" + algorithm.substring(2));
      mac.init(new SecretKeySpec(secret, mac.getAlgorithm()));
      return text + "." + encode(mac.doFinal(text.getBytes(UTF_8)));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  static String sign(String claims, PrivateKey key) throws GeneralSecurityException {
    boolean rsa = key.getAlgorithm().equals("RSA");
    String text = unsigned(claims, rsa ? "RS256" : "ES256");
    Signature signer =
        Signature.getInstance(rsa ? "SHA256withRSA" : "SHA256withECDSAinP1363Format");
    signer.initSign(key);
    signer.update(text.getBytes(UTF_8));
    return text + "." + encode(signer.sign());
  }

  static String unsigned(String claims, String algorithm) {
    String header = "{\"alg\":\"%s\",\"typ\":\"JWT\"}".formatted(algorithm);
    return encode(header.getBytes(UTF_8)) + "." + encode(claims.replace('\'', '"').getBytes(UTF_8));
  }

  static String encode(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }
}
