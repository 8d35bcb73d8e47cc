package io.splout.server.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.splout.error.SploutException;
import io.splout.manifest.Sha256;
import io.splout.server.auth.Caller.Rank;
import io.splout.settings.Keys;
import io.splout.settings.Setting;
import io.splout.settings.Settings;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Maps tokens to what their holders may do: those in the settings, and customers' signed ones. Only
 * the tokens' SHA-256 digests are compared, so the time that a comparison takes says nothing about
 * how close a guess was. No error message here repeats a token.
 */
public final class Credentials {
  private static final String BEARER = "Bearer ";
  private static final Caller ADMIN = new Caller(Rank.ADMIN, Set.of());

  private final Map<ByteBuffer, Caller> holders = new HashMap<>();
  private final Caller withoutToken;
  private final String settingNames;

  /** Null if there is no key that verifies customers' tokens. */
  private final @Nullable CustomerTokens customers;

  private Credentials(
      boolean open,
      Set<String> publicTablespaces,
      String settingNames,
      @Nullable CustomerTokens customers) {
    this.customers = customers;
    withoutToken = open ? ADMIN : new Caller(Rank.ANONYMOUS, publicTablespaces);
    this.settingNames = settingNames;
  }

  /**
   * Returns the users' credentials: the admin token, the read tokens and the keys for customers'
   * tokens. If none is set, every caller is the admin.
   */
  public static Credentials ofUsers(Settings settings) {
    List<String> readers = settings.get(Keys.READ_TOKENS);
    Set<String> open = Set.copyOf(settings.get(Keys.PUBLIC_TABLESPACES));
    Credentials users =
        new Credentials(
            !areRequired(settings),
            open,
            "auth.admin.token or auth.read.tokens",
            acceptCustomers(settings) ? new CustomerTokens(new VerificationKeys(settings)) : null);
    settings.get(Keys.ADMIN_TOKEN).ifPresent(token -> users.add(Keys.ADMIN_TOKEN, token, ADMIN));
    for (int i = 0; i < readers.size(); i++) {
      String entry = readers.get(i);
      users.add(Keys.READ_TOKENS, tokenOf(entry), readerOf(entry, "read token " + (i + 1), open));
    }
    for (Setting<Optional<String>> secret : List.of(Keys.CLUSTER_SECRET, Keys.JWT_SECRET)) {
      if (settings.get(secret).map(Credentials::keyOf).map(users.holders::get).isPresent()) {
        throw SploutException.usage(secret.key() + " must differ from every token.");
      }
    }
    Optional<String> signing = settings.get(Keys.JWT_SECRET);
    if (signing.isPresent() && signing.equals(settings.get(Keys.CLUSTER_SECRET))) {
      throw SploutException.usage("auth.cluster.secret must differ from auth.jwt.secret.");
    }
    return users;
  }

  /** Tells whether the settings turn access control on, so that users need tokens. */
  public static boolean areRequired(Settings settings) {
    return settings.get(Keys.ADMIN_TOKEN).isPresent()
        || !settings.get(Keys.READ_TOKENS).isEmpty()
        || acceptCustomers(settings);
  }

  /** Tells whether the settings have a key that verifies customers' tokens. */
  public static boolean acceptCustomers(Settings settings) {
    return settings.get(Keys.JWT_SECRET).isPresent()
        || settings.get(Keys.JWT_PUBLIC_KEY).isPresent();
  }

  /**
   * Returns the nodes' credential, which is the cluster secret. If it is not set, every caller
   * counts as a node.
   */
  static Credentials ofNodes(Settings settings) {
    Optional<String> secret = settings.get(Keys.CLUSTER_SECRET);
    Credentials nodes =
        new Credentials(secret.isEmpty(), Set.of(), Keys.CLUSTER_SECRET.key(), null);
    secret.ifPresent(token -> nodes.add(Keys.CLUSTER_SECRET, token, ADMIN));
    return nodes;
  }

  /** Returns the {@code Authorization} header that one node sends when it calls another. */
  public static Optional<String> nodeAuthorization(Settings settings) {
    return settings.get(Keys.CLUSTER_SECRET).map(secret -> BEARER + secret);
  }

  public static byte[] digest(String secret) {
    return Sha256.newDigest().digest(secret.getBytes(UTF_8));
  }

  /**
   * Returns the bearer token in an {@code Authorization} header, or null. Other schemes are
   * ignored, since they may be meant for a proxy.
   */
  public static @Nullable String tokenIn(@Nullable String header) {
    return header != null && header.regionMatches(true, 0, BEARER, 0, BEARER.length())
        ? header.substring(BEARER.length()).strip()
        : null;
  }

  /** Returns the token in an entry of {@code auth.read.tokens}, without its list of tablespaces. */
  static String tokenOf(String entry) {
    return entry.split(":", 2)[0].strip();
  }

  /**
   * Returns what the holder of a token may do, or null if the token is unknown.
   *
   * @throws SploutException with the reason, if it is a customer's token that is refused
   */
  public @Nullable Caller holderOf(String token) {
    ByteBuffer key = keyOf(token);
    Caller holder = holders.get(key);
    if (holder != null) {
      return holder;
    } else if (customers != null) {
      holder = customers.knownHolder(key);
      return holder == null && CustomerTokens.isJwt(token) ? customers.verify(token, key) : holder;
    } else if (CustomerTokens.namesRows(token)) {
      // A server without access control ignores other tokens. To ignore this one would show every
      // row to an application that counts on the token to choose them.
      throw CustomerTokens.refusal(
          "This server has no key to verify a customer's token. Set auth.jwt.secret or"
              + " auth.jwt.public.key on the QNodes.");
    }
    return null;
  }

  public Caller withoutToken() {
    return withoutToken;
  }

  /** Says which tokens are valid, in words that can follow "a token from". */
  public String settingNames() {
    return customers == null ? settingNames : settingNames + ", or a customer's signed token";
  }

  private static ByteBuffer keyOf(String token) {
    return ByteBuffer.wrap(digest(token));
  }

  private void add(Setting<?> setting, String token, Caller holder) {
    if (!token.matches("[!-~]+")) {
      throw SploutException.usage(
          setting.key() + " takes only ASCII without spaces, since it travels in a header.");
    }
    if (holders.put(keyOf(token), holder) != null) {
      throw SploutException.usage(
          "A token in auth.read.tokens is given twice, or is the admin token. Give each once,"
              + " with all its tablespaces: TOKEN:shop|stock.");
    }
  }

  private static Caller readerOf(String entry, String callerName, Set<String> publicTablespaces) {
    int colon = entry.indexOf(':');
    if (colon < 0) {
      return new Caller(Rank.READER, Set.of(), callerName, null);
    }
    Set<String> tablespaces = new HashSet<>(publicTablespaces);
    for (String name : entry.substring(colon + 1).split("\\|", -1)) {
      if (!name.strip().matches("[\\w-]+")) {
        throw SploutException.usage(
            "In auth.read.tokens, tablespace names must follow a colon: TOKEN:shop|stock.");
      }
      tablespaces.add(name.strip());
    }
    return new Caller(Rank.LIMITED_READER, Set.copyOf(tablespaces), callerName, null);
  }
}
