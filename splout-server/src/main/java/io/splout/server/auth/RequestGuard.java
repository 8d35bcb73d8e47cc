package io.splout.server.auth;

import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.server.auth.BrowserOrigins.Sender;
import io.splout.server.auth.Caller.Rank;
import io.splout.settings.Settings;
import java.util.List;
import java.util.Set;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.jspecify.annotations.Nullable;

/**
 * Admits or refuses each HTTP request before its body is read. It checks three things: which web
 * page sent the request, if any; which token the request carries; and which host name it was sent
 * to. Each {@code admit} method is for one kind of route, and refuses by throwing the reason.
 */
public final class RequestGuard {
  /** The admin, when a page of another site sends the request. */
  private static final Caller READER = new Caller(Rank.READER, Set.of(), "admin", null);

  private final Credentials users;
  private final Credentials nodes;
  private final BrowserOrigins origins;
  private final String hostsSetting;

  /**
   * @param ownNames the host that the node is bound to, and the host that it advertises
   */
  public RequestGuard(String role, List<String> ownNames, Settings settings) {
    boolean isDNode = role.equals("dnode");
    nodes = Credentials.ofNodes(settings);
    users = isDNode ? nodes : Credentials.ofUsers(settings);
    origins =
        isDNode ? BrowserOrigins.ofDNode(ownNames) : BrowserOrigins.ofQNode(ownNames, settings);
    hostsSetting = isDNode ? "dnode.advertised.host" : "qnode.allowed.hosts";
  }

  /**
   * Admits a request for something that holds no data. Pages of the sites in {@code
   * qnode.cors.origins} may read the answer.
   */
  public void admitAnyone(Request request, Response response) {
    if (origins.listsAny()) {
      share(request, response, origins.senderOf(request.getHeaders()));
    }
  }

  /** Returns the credentials of users, for another protocol that shares the port. */
  public Credentials users() {
    return users;
  }

  /** Admits a query. This is the only kind of request for which a customer's token counts. */
  public void admitQuery(Request request, Response response, String tablespace) {
    Caller caller = identifyReader(request, response);
    (caller.mayQuery(tablespace) ? caller : requireReader(caller, tablespace)).attachTo(request);
  }

  /**
   * Admits a request that describes a tablespace.
   *
   * @param tablespace the tablespace to read, or null if the route itself filters its answer by the
   *     {@link Caller}
   */
  public void admitReader(Request request, Response response, @Nullable String tablespace) {
    requireReader(identifyReader(request, response), tablespace).attachTo(request);
  }

  private Caller identifyReader(Request request, Response response) {
    Sender sender = origins.senderOf(request.getHeaders());
    if (sender == Sender.FOREIGN_PAGE
        || (sender == Sender.UNKNOWN_PAGE && asksForScript(request))) {
      throw forbidden(
          "A page of another site may query only if its origin is in qnode.cors.origins, and it"
              + " sends that as Origin or Referer.");
    }
    share(request, response, sender);
    Caller caller = identify(request, users);
    return sender == Sender.LISTED_PAGE && caller.isAdmin() ? READER : caller;
  }

  /**
   * Returns the caller as whom a whole tablespace is read. A customer reads the public tablespaces
   * as a caller with no token does.
   */
  private Caller requireReader(Caller caller, @Nullable String tablespace) {
    Caller reader = caller.rank() == Rank.CUSTOMER ? users.withoutToken() : caller;
    if (tablespace == null
        ? reader.rank() != Rank.ANONYMOUS || !reader.tablespaces().isEmpty()
        : reader.mayRead(tablespace)) {
      return reader;
    }
    throw switch (caller.rank()) {
      case ANONYMOUS -> tokenNeeded(users.settingNames());
      case CUSTOMER -> forbidden("A customer's token may only query the tablespace that it names.");
      default -> forbidden("This token is limited to other tablespaces. See auth.read.tokens.");
    };
  }

  /**
   * Admits an operator's request. A request that changes state must come from a program or from
   * this server's own console.
   */
  public void admitAdmin(Request request, boolean changesState) {
    boolean trusted =
        switch (origins.senderOf(request.getHeaders())) {
          case PROGRAM, OWN_PAGE -> true;
          case TYPED, UNKNOWN_PAGE -> !changesState;
          case LISTED_PAGE, FOREIGN_PAGE -> false;
        };
    if (!trusted) {
      throw forbidden("In a browser, only this server's own console may do this.");
    }
    Caller caller = identify(request, users);
    if (!caller.isAdmin()) {
      throw caller.rank() == Rank.ANONYMOUS
          ? tokenNeeded("auth.admin.token")
          : forbidden("This token may only query. This needs auth.admin.token.");
    }
    caller.attachTo(request);
  }

  /** Admits a request from another node of the cluster. */
  public void admitNode(Request request) {
    Sender sender = origins.senderOf(request.getHeaders());
    if (sender != Sender.PROGRAM && sender != Sender.TYPED) {
      throw forbidden("Web pages must query through a QNode.");
    }
    Caller caller = identify(request, nodes);
    if (!caller.isAdmin()) {
      throw tokenNeeded(nodes.settingNames());
    }
    caller.attachTo(request);
  }

  /**
   * Grants a CORS preflight request, if a listed site sent it. No token is checked, because
   * browsers never send one with a preflight.
   */
  public void admitPreflight(Request request, Response response) {
    Sender sender = origins.senderOf(request.getHeaders());
    if (sender != Sender.LISTED_PAGE) {
      throw forbidden("This page's origin is not in qnode.cors.origins.");
    }
    share(request, response, sender);
    response
        .getHeaders()
        .put(HttpHeader.ACCESS_CONTROL_ALLOW_METHODS, "GET, POST")
        .put(HttpHeader.ACCESS_CONTROL_ALLOW_HEADERS, "Authorization, Content-Type")
        .put(HttpHeader.ACCESS_CONTROL_MAX_AGE, "600");
  }

  private Caller identify(Request request, Credentials credentials) {
    String token = Credentials.tokenIn(request.getHeaders().get(HttpHeader.AUTHORIZATION));
    if (token != null) {
      // A browser never adds a token by itself, so the holder of a valid token may call this node
      // by any host name.
      Caller holder = credentials.holderOf(token);
      if (holder != null) {
        return holder;
      }
      if (!credentials.withoutToken().isAdmin()) {
        throw new SploutException(
            ErrorCode.UNAUTHENTICATED,
            "The token is not valid. It must be one from " + credentials.settingNames() + ".");
      }
    }
    String host = request.getHttpURI().getHost();
    if (!origins.isOwnHost(host)) {
      throw forbidden(
          "This server does not know itself as %.200s. Put that name in %s, or send a token."
              .formatted(host, hostsSetting));
    }
    return credentials.withoutToken();
  }

  /** Adds the CORS headers that let a listed site's page read the response. */
  private void share(Request request, Response response, Sender sender) {
    if (!origins.listsAny()) {
      return;
    }
    HttpFields.Mutable headers = response.getHeaders().add(HttpHeader.VARY, "Origin");
    String origin = request.getHeaders().get(HttpHeader.ORIGIN);
    if (sender == Sender.LISTED_PAGE && origin != null) {
      headers
          .put(HttpHeader.ACCESS_CONTROL_ALLOW_ORIGIN, origin)
          .put(HttpHeader.ACCESS_CONTROL_EXPOSE_HEADERS, "Splout-Version, Retry-After");
    }
  }

  /**
   * Returns whether the request asks for JSONP. A browser hides a JSON answer from another site's
   * page, but it does run a script for that page.
   */
  private static boolean asksForScript(Request request) {
    return Request.extractQueryParameters(request).get("callback") != null;
  }

  private static SploutException tokenNeeded(String settingNames) {
    return new SploutException(
        ErrorCode.UNAUTHENTICATED,
        ("This needs a token from %s. Send it as 'Authorization: Bearer TOKEN'; commands take"
                + " --token or SPLOUT_TOKEN.")
            .formatted(settingNames));
  }

  private static SploutException forbidden(String message) {
    return new SploutException(ErrorCode.FORBIDDEN, message);
  }
}
