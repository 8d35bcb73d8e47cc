package io.splout.server.auth;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObject;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.util.Base64URL;
import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.settings.Settings;
import java.nio.ByteBuffer;
import java.text.ParseException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Verifies customers' tokens, which are JWTs. A token that passes is remembered by its digest, so
 * using it again costs one look-up and gives the same {@link Caller}. Its times are checked at each
 * use.
 */
public final class CustomerTokens {
  /** The longest token. It leaves room for other headers within the limit of an HTTP request. */
  private static final int MAX_LENGTH = 60_000;

  /** A signer that sets {@code nbf} to its own present may have a clock this far ahead of ours. */
  private static final Duration CLOCK_SKEW = Duration.ofSeconds(5);

  private static final long CACHE_BYTES = 32 << 20;
  private static final Pattern COMPACT_FORM = Pattern.compile("[\\w-]++\\.[\\w-]*+\\.[\\w-]*+");

  private record Verified(Caller caller, Claims claims) {}

  private final VerificationKeys keys;
  private final Cache<ByteBuffer, Verified> verified =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(CACHE_BYTES)
          .weigher((ByteBuffer digest, Verified token) -> heapBytes(token.claims.grant()))
          .build();

  CustomerTokens(VerificationKeys keys) {
    this.keys = keys;
  }

  /**
   * Signs claims with {@code auth.jwt.secret}. It refuses claims that a QNode would refuse.
   *
   * @param claims a JSON object
   */
  public static String sign(byte[] claims, Settings settings) {
    byte[] secret = VerificationKeys.requireSecret(settings);
    JWSHeader header = new JWSHeader.Builder(JWSAlgorithm.HS256).type(JOSEObjectType.JWT).build();
    JWSObject token = new JWSObject(header, new Payload(claims));
    try {
      token.sign(new MACSigner(secret));
      Claims.parse(claims);
      return requireWithinLimit(token.serialize());
    } catch (SploutException e) {
      throw new SploutException(ErrorCode.USAGE, e.getMessage(), e);
    } catch (JOSEException e) {
      throw new SploutException(ErrorCode.INTERNAL, "Cannot sign the token: " + e.getMessage(), e);
    }
  }

  /** Throws unless the settings have a secret that can sign tokens. */
  public static void requireSecret(Settings settings) {
    VerificationKeys.requireSecret(settings);
  }

  /** Tells whether a token has the three parts of a JWT. */
  static boolean isJwt(String token) {
    return COMPACT_FORM.matcher(token).matches();
  }

  /**
   * Tells, without verifying anything, whether a token is meant to limit its holder to some rows.
   * Other JWTs may be meant for a proxy.
   */
  static boolean namesRows(String token) {
    return isJwt(token) && Claims.hasRows(new Base64URL(token.split("\\.", -1)[1]).decode());
  }

  /** Returns the holder of a token that was verified before and is valid now, or else null. */
  @Nullable Caller knownHolder(ByteBuffer digest) {
    Verified known = verified.getIfPresent(digest);
    return known == null ? null : holderNow(known);
  }

  /** Returns the holder of a JWT, or throws the reason why the token is refused. */
  Caller verify(String token, ByteBuffer digest) {
    return holderNow(verified.get(digest, absent -> verify(token)));
  }

  private Verified verify(String token) {
    JWSObject signed = parse(requireWithinLimit(token));
    keys.requireSignature(signed);
    Claims claims = Claims.parse(signed.getPayload().toBytes());
    // The signature is left out of the name, because a holder can write it in more than one way,
    // and would then count as several callers.
    String name = CustomerName.of(claims.subject(), token.substring(0, token.lastIndexOf('.')));
    return new Verified(Caller.customer(name, claims.grant()), claims);
  }

  private static Caller holderNow(Verified token) {
    Instant now = Instant.now();
    Instant expires = token.claims.grant().expires();
    Instant notBefore = token.claims.notBefore();
    if (!now.isBefore(expires)) {
      throw refusal("The token expired at %s. Get a new one.".formatted(expires));
    } else if (notBefore != null && now.plus(CLOCK_SKEW).isBefore(notBefore)) {
      throw refusal(
          "The token is not valid before %s, and the QNode's clock says %s."
              .formatted(notBefore, now));
    }
    return token.caller;
  }

  private static JWSObject parse(String token) {
    JOSEObject parsed;
    try {
      parsed = JOSEObject.parse(token);
    } catch (ParseException | RuntimeException e) {
      throw refusal(
          token.endsWith(".")
              ? "The token is not signed."
              : "The token is not a signed JWT: its header is not valid.");
    }
    if (parsed instanceof JWSObject signed) {
      return signed;
    }
    throw refusal("The token is not signed.");
  }

  private static String requireWithinLimit(String token) {
    if (token.length() > MAX_LENGTH) {
      throw refusal(
          "The token has %d characters, and the limit is %d. Name fewer values in it."
              .formatted(token.length(), MAX_LENGTH));
    }
    return token;
  }

  /** Estimates the heap that a remembered token holds. */
  private static int heapBytes(CustomerGrant grant) {
    int bytes = 700 + 2 * grant.tablespace().length();
    for (Map.Entry<String, Map<String, List<Object>>> table : grant.rows().entrySet()) {
      bytes += 200 + 2 * table.getKey().length();
      for (Map.Entry<String, List<Object>> column : table.getValue().entrySet()) {
        bytes += 120 + 2 * column.getKey().length();
        for (Object value : column.getValue()) {
          bytes += value instanceof String text ? 48 + 2 * text.length() : 28;
        }
      }
    }
    return bytes;
  }

  static SploutException refusal(String message) {
    return new SploutException(ErrorCode.UNAUTHENTICATED, message);
  }
}
