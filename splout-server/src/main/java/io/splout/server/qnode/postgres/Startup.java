package io.splout.server.qnode.postgres;

import io.splout.error.SploutException;
import io.splout.server.auth.Caller;
import io.splout.server.qnode.postgres.session.PgSettings;
import io.splout.server.qnode.postgres.wire.Inbox;
import io.splout.server.qnode.postgres.wire.Message;
import io.splout.server.qnode.postgres.wire.Outbox;
import io.splout.server.qnode.postgres.wire.Replies;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.SqlState;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The first messages of a connection: it agrees on encryption and on the protocol's version, and
 * finds who the client is. Any {@link PgError} that it throws ends the connection.
 */
final class Startup {
  /** The limit on a message from a client that has not logged in, which is PostgreSQL's too. */
  private static final int MAX_BYTES = 10_000;

  /** The limit on the message with the password, which the longest customer's token fits in. */
  private static final int MAX_PASSWORD_BYTES = 65_535;

  private static final int VERSION_3_0 = 3 << 16;
  private static final int CANCEL_REQUEST = (1234 << 16) | 5678;
  private static final int SSL_REQUEST = (1234 << 16) | 5679;
  private static final int GSS_REQUEST = (1234 << 16) | 5680;

  /** One word of the parameter {@code options}, in which a backslash keeps a blank. */
  private static final Pattern WORD = Pattern.compile("(?s)(?:[^\\s\\\\]++|\\\\.)++");

  /** What the connection must do after one step. */
  sealed interface Outcome {}

  enum Next implements Outcome {
    AWAIT_BYTES,
    GO_ON,
    START_TLS,
    CLOSE
  }

  record Admitted(Caller caller, String database, PgSettings settings) implements Outcome {}

  private final PgServer server;
  private final Inbox in;
  private final Outbox out;
  private final Replies replies;
  private final boolean encrypted;
  private final Set<Integer> declined = new HashSet<>();
  private final Map<String, String> parameters = new LinkedHashMap<>();
  private String user = "";
  private String database = "";
  private boolean askedForPassword;

  Startup(PgServer server, Inbox in, Outbox out, boolean encrypted) {
    this.server = server;
    this.in = in;
    this.out = out;
    this.encrypted = encrypted;
    replies = new Replies(out);
  }

  /** Handles the next message, if it has arrived. */
  Outcome step() {
    Message message =
        askedForPassword
            ? in.next(MAX_PASSWORD_BYTES, " Use a shorter token.")
            : in.nextUntyped(MAX_BYTES);
    if (message == null) {
      return Next.AWAIT_BYTES;
    } else if (askedForPassword) {
      return password(message);
    }
    int code = message.int32();
    if (code == CANCEL_REQUEST) {
      server.cancel(new PgServer.CancelKey(message.int32(), message.int32()));
      return Next.CLOSE;
    } else if (code == SSL_REQUEST || code == GSS_REQUEST) {
      message.requireEnd();
      return encryption(code);
    }
    return startupMessage(code, message);
  }

  private Outcome encryption(int code) {
    if (encrypted || !declined.add(code)) {
      throw new PgError(SqlState.PROTOCOL_VIOLATION, "encryption was already negotiated");
    } else if (code == GSS_REQUEST || server.tls == null) {
      out.raw(new byte[] {'N'});
      return Next.GO_ON;
    } else if (in.size() > 0) {
      // Anyone on the path could have added these bytes, so they must not pass for encrypted ones.
      throw new PgError(SqlState.PROTOCOL_VIOLATION, "received unencrypted data after SSL request");
    }
    out.raw(new byte[] {'S'});
    return Next.START_TLS;
  }

  private Outcome startupMessage(int version, Message message) {
    if (version >>> 16 != 3) {
      throw new PgError(
          SqlState.FEATURE_NOT_SUPPORTED,
          "unsupported frontend protocol %d.%d: server supports 3.0"
              .formatted(version >>> 16, version & 0xffff));
    } else if (server.tls != null && !encrypted) {
      throw new PgError(
          SqlState.INVALID_AUTHORIZATION_SPECIFICATION,
          "This server takes only encrypted connections. Connect with sslmode=verify-full.");
    }
    List<String> unknownOptions = new ArrayList<>();
    for (String name = message.string(); !name.isEmpty(); name = message.string()) {
      String value = message.string();
      if (name.startsWith("_pq_.")) {
        unknownOptions.add(name);
      } else {
        parameters.put(name, value);
      }
    }
    message.requireEnd();
    if (version != VERSION_3_0 || !unknownOptions.isEmpty()) {
      replies.negotiateProtocolVersion(VERSION_3_0, unknownOptions);
    }
    user = take("user");
    database = take("database");
    if (user.isEmpty()) {
      throw new PgError(
          SqlState.INVALID_AUTHORIZATION_SPECIFICATION,
          "no user name specified in startup packet. Any name will do.");
    } else if (database.isEmpty()) {
      database = user;
    }
    Caller anonymous = server.credentials.withoutToken();
    if (anonymous.mayRead(database)) {
      return admit(anonymous);
    }
    askedForPassword = true;
    replies.authenticationCleartextPassword();
    return Next.GO_ON;
  }

  private Outcome password(Message message) {
    if (message.type() == 'X') {
      return Next.CLOSE;
    } else if (message.type() != 'p') {
      throw new PgError(SqlState.PROTOCOL_VIOLATION, "expected password response");
    }
    String token = message.string();
    message.requireEnd();
    Caller caller;
    try {
      caller = server.credentials.holderOf(token);
    } catch (SploutException refusal) {
      throw new PgError(
          SqlState.INVALID_PASSWORD, "password authentication failed. " + refusal.getMessage());
    }
    if (caller == null) {
      throw new PgError(
          SqlState.INVALID_PASSWORD,
          "password authentication failed. The password must be a token from %s."
              .formatted(server.credentials.settingNames()));
    }
    return admit(caller);
  }

  private Outcome admit(Caller caller) {
    if (!server.knowsTablespaces.getAsBoolean()) {
      throw new PgError(SqlState.CANNOT_CONNECT_NOW, "the database system is starting up");
    }
    server.queries.requireDatabase(caller, database);
    if (!Set.of("", "false", "off", "no", "0").contains(take("replication"))) {
      throw PgError.unsupported("replication", -1);
    }
    PgSettings settings = withOptions(PgSettings.ofUser(user), take("options"));
    for (Map.Entry<String, String> parameter : parameters.entrySet()) {
      settings = settings.with(parameter.getKey().toLowerCase(Locale.ROOT), parameter.getValue());
    }
    return new Admitted(caller, database, settings);
  }

  /** Applies options in the forms {@code -c name=value} and {@code --name=value}. */
  private static PgSettings withOptions(PgSettings initial, String options) {
    PgSettings settings = initial;
    for (Matcher words = WORD.matcher(options); words.find(); ) {
      String word = words.group();
      String option = (word.equals("-c") && words.find() ? word + words.group() : word);
      option = option.replaceAll("(?s)\\\\(.)", "$1");
      int equals = option.indexOf('=');
      if (equals < 0 || !(option.startsWith("-c") || option.startsWith("--"))) {
        throw new PgError(
            SqlState.SYNTAX_ERROR,
            "invalid option \"%.100s\". Write -c name=value.".formatted(option));
      }
      String name = option.substring(2, equals).replace('-', '_').toLowerCase(Locale.ROOT);
      settings = settings.with(name, option.substring(equals + 1));
    }
    return settings;
  }

  private String take(String parameter) {
    return Objects.requireNonNullElse(parameters.remove(parameter), "");
  }
}
