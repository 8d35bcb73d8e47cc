package io.splout.server.auth;

import static io.splout.server.auth.CustomerTokens.refusal;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.JWSVerifier;
import com.nimbusds.jose.crypto.ECDSAVerifier;
import com.nimbusds.jose.crypto.MACVerifier;
import com.nimbusds.jose.crypto.RSASSAVerifier;
import com.nimbusds.jose.jwk.Curve;
import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.settings.Keys;
import io.splout.settings.Settings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PublicKey;
import java.security.cert.CertificateFactory;
import java.security.interfaces.ECPublicKey;
import java.security.interfaces.RSAPublicKey;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.X509EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The keys that verify customers' tokens. Each key is bound to one algorithm, so a token's header
 * can only choose among them, and cannot make a public key serve as a secret.
 */
final class VerificationKeys {
  private static final int SHORTEST_SECRET = 32;
  private static final int FEWEST_RSA_BITS = 2048;
  private static final Pattern PEM_BLOCK =
      Pattern.compile("(?s)-----BEGIN ([A-Z ]+)-----(.*?)-----END \\1-----");

  private record Key(JWSAlgorithm algorithm, JWSVerifier verifier) {}

  private final List<Key> keys = new ArrayList<>();

  VerificationKeys(Settings settings) {
    try {
      if (settings.get(Keys.JWT_SECRET).isPresent()) {
        keys.add(new Key(JWSAlgorithm.HS256, new MACVerifier(requireSecret(settings))));
      }
    } catch (JOSEException e) {
      throw new SploutException(ErrorCode.USAGE, "Cannot use auth.jwt.secret: " + e, e);
    }
    settings.get(Keys.JWT_PUBLIC_KEY).map(Path::of).ifPresent(this::addPublicKeys);
  }

  static byte[] requireSecret(Settings settings) {
    String secret = settings.get(Keys.JWT_SECRET).orElse("");
    if (secret.length() < SHORTEST_SECRET) {
      throw SploutException.usage(
          ("auth.jwt.secret needs at least %d characters. Make it with `openssl rand -hex 24`, and"
                  + " put it in conf/splout.properties or SPLOUT_AUTH_JWT_SECRET.")
              .formatted(SHORTEST_SECRET));
    }
    return secret.getBytes(UTF_8);
  }

  /** Throws unless one of the keys made the token's signature. */
  void requireSignature(JWSObject token) {
    JWSAlgorithm algorithm = token.getHeader().getAlgorithm();
    List<Key> candidates = keys.stream().filter(key -> key.algorithm.equals(algorithm)).toList();
    if (candidates.isEmpty()) {
      throw refusal(
          "The token is signed with an algorithm that this QNode has no key for. It takes %s."
              .formatted(
                  keys.stream()
                      .map(key -> key.algorithm.getName())
                      .distinct()
                      .collect(Collectors.joining(" or "))));
    } else if (candidates.stream().noneMatch(key -> verifies(key, token))) {
      throw refusal(
          "The token's signature does not match %s."
              .formatted(
                  (algorithm.equals(JWSAlgorithm.HS256) ? Keys.JWT_SECRET : Keys.JWT_PUBLIC_KEY)
                      .key()));
    }
  }

  private static boolean verifies(Key key, JWSObject token) {
    try {
      return token.verify(key.verifier);
    } catch (JOSEException e) {
      return false;
    }
  }

  private void addPublicKeys(Path file) {
    int before = keys.size();
    try {
      Matcher block = PEM_BLOCK.matcher(Files.readString(file, ISO_8859_1));
      while (block.find()) {
        byte[] encoded = Base64.getMimeDecoder().decode(block.group(2));
        keys.add(keyOf(file, publicKey(file, block.group(1), encoded)));
      }
    } catch (IOException e) {
      throw unusable(file, "cannot be read (" + e + ")");
    } catch (GeneralSecurityException | JOSEException | IllegalArgumentException e) {
      throw unusable(file, "holds a key that is damaged, or is neither RSA nor EC");
    }
    if (keys.size() == before) {
      throw unusable(file, "holds no PEM block");
    }
  }

  private static PublicKey publicKey(Path file, String label, byte[] encoded)
      throws GeneralSecurityException {
    if (label.equals("CERTIFICATE")) {
      return CertificateFactory.getInstance("X.509")
          .generateCertificate(new ByteArrayInputStream(encoded))
          .getPublicKey();
    } else if (!label.equals("PUBLIC KEY")) {
      throw unusable(file, "holds a block of the kind " + label);
    }
    try {
      return KeyFactory.getInstance("RSA").generatePublic(new X509EncodedKeySpec(encoded));
    } catch (InvalidKeySpecException notRsa) {
      return KeyFactory.getInstance("EC").generatePublic(new X509EncodedKeySpec(encoded));
    }
  }

  private static Key keyOf(Path file, PublicKey key) throws JOSEException {
    if (key instanceof RSAPublicKey rsa && rsa.getModulus().bitLength() >= FEWEST_RSA_BITS) {
      return new Key(JWSAlgorithm.RS256, new RSASSAVerifier(rsa));
    } else if (key instanceof ECPublicKey ec
        && Curve.P_256.equals(Curve.forECParameterSpec(ec.getParams()))) {
      return new Key(JWSAlgorithm.ES256, new ECDSAVerifier(ec));
    }
    throw unusable(file, "holds a key of another kind or size");
  }

  private static SploutException unusable(Path file, String reason) {
    return SploutException.usage(
        ("auth.jwt.public.key is %s, which %s. It must hold the PUBLIC KEY of an RSA key of at"
                + " least %d bits, or of an EC key on P-256: `openssl pkey -in KEY -pubout` prints"
                + " it.")
            .formatted(file, reason, FEWEST_RSA_BITS));
  }
}
