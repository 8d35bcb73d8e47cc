package io.splout.server.http;

import io.splout.error.ErrorCode;
import io.splout.error.NothingChangedException;
import io.splout.error.SploutException;
import io.splout.server.auth.RequestGuard;
import io.splout.server.process.HeapBudget;
import io.splout.settings.Keys;
import io.splout.wire.ResponseHeaders;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/**
 * Finds a request's route, checks access, reads the body and calls the endpoint. It declares itself
 * non-blocking, so Jetty calls it on the thread that read the request, and a query reaches its
 * endpoint without a switch of threads.
 */
final class Router extends Handler.Abstract.NonBlocking {
  private static final byte[] NO_BODY = {};
  private static final Set<Access> OPEN_TO_OTHER_SITES =
      Set.of(Access.PUBLIC, Access.QUERY, Access.READ);

  private final Routes routes;
  private final RequestGuard guard;
  private final Executor blockingPool;
  private final int maxBodyBytes;
  private final HeapBudget budget;

  Router(
      Routes routes,
      RequestGuard guard,
      Executor blockingPool,
      int maxBodyBytes,
      HeapBudget budget) {
    this.routes = routes;
    this.guard = guard;
    this.blockingPool = blockingPool;
    this.maxBodyBytes = maxBodyBytes;
    this.budget = budget;
  }

  @Override
  public boolean handle(Request request, Response response, Callback jettyCallback) {
    Callback callback = new FailureLoggingCallback(request, jettyCallback);
    List<String> path =
        HttpRoute.segmentsOf(Objects.toString(request.getHttpURI().getDecodedPath(), ""));
    HttpRoute route = routes.find(request.getMethod(), path);
    if (route == null) {
      String intended = request.getHeaders().get(HttpHeader.ACCESS_CONTROL_REQUEST_METHOD);
      if (intended != null && request.getMethod().equals("OPTIONS")) {
        preflight(routes.find(intended, path), request, response, callback);
      } else {
        refuse(path, response, callback);
      }
      return true;
    }
    try {
      admit(route, path, request, response);
    } catch (SploutException refusal) {
      if (refusal.code() == ErrorCode.UNAUTHENTICATED) {
        response.getHeaders().put(HttpHeader.WWW_AUTHENTICATE, "Bearer");
      }
      // If part of the body has not arrived, the connection cannot be reused, and the client must
      // be told so.
      if (!request.consumeAvailable()) {
        response.getHeaders().put(HttpHeader.CONNECTION, "close");
      }
      route
          .onRefusal()
          .accept(new Exchange(request, response, callback, route, path, NO_BODY, budget), refusal);
      return true;
    }
    // A connection is idle while its endpoint works, which must not fail the request. Stalled reads
    // and writes still time out.
    request.addIdleTimeoutListener(timeout -> false);
    Consumer<byte[]> onBody =
        body ->
            dispatch(route, new Exchange(request, response, callback, route, path, body, budget));
    if (request.getMethod().equals("GET")) {
      onBody.accept(NO_BODY);
    } else {
      String limitName =
          route.maxBodyBytes() > maxBodyBytes ? "this route's limit" : Keys.MAX_BODY_BYTES.key();
      int limit = Math.max(route.maxBodyBytes(), maxBodyBytes);
      new BodyReader(
              request,
              limit,
              limitName,
              budget,
              onBody,
              failure -> fail(response, callback, failure))
          .run();
    }
    return true;
  }

  private void admit(HttpRoute route, List<String> path, Request request, Response response) {
    switch (route.access()) {
      case PUBLIC -> guard.admitAnyone(request, response);
      case QUERY ->
          guard.admitQuery(request, response, Objects.requireNonNull(route.tablespaceIn(path)));
      case READ -> guard.admitReader(request, response, route.tablespaceIn(path));
      // Splout 0.3's clients change state by GET. Every path that allows this also takes POST,
      // which is how such a path is recognised here.
      case ADMIN -> guard.admitAdmin(request, !routes.methodsOf(path).equals(List.of("GET")));
      case CLUSTER -> guard.admitNode(request);
    }
  }

  private void preflight(
      @Nullable HttpRoute route, Request request, Response response, Callback callback) {
    if (route == null || !OPEN_TO_OTHER_SITES.contains(route.access())) {
      Responses.error(
          response, callback, ErrorCode.FORBIDDEN, "Pages of other sites may only query.");
      return;
    }
    try {
      guard.admitPreflight(request, response);
      response.setStatus(204);
      callback.succeeded();
    } catch (SploutException refusal) {
      fail(response, callback, refusal);
    }
  }

  private void refuse(List<String> path, Response response, Callback callback) {
    String allowed = String.join(", ", routes.methodsOf(path));
    if (allowed.isEmpty()) {
      String message = nothingAt(String.join("/", path)) + routes.advice();
      Responses.error(response, callback, ErrorCode.NOT_FOUND, message);
    } else {
      response.getHeaders().put(HttpHeader.ALLOW, allowed);
      Responses.error(
          response,
          callback,
          ErrorCode.METHOD_NOT_ALLOWED,
          "This path takes only " + allowed + ".");
    }
  }

  static String nothingAt(String path) {
    return "There is nothing at %.200s.".formatted(path);
  }

  private void dispatch(HttpRoute route, Exchange exchange) {
    if (!route.blocking()) {
      run(route, exchange);
      return;
    }
    try {
      blockingPool.execute(() -> run(route, exchange));
    } catch (RejectedExecutionException e) {
      exchange.error(ErrorCode.OVERLOADED, "Too many requests are waiting. Try again shortly.");
    }
  }

  private static void run(HttpRoute route, Exchange exchange) {
    try {
      route.endpoint().handle(exchange);
    } catch (Throwable failure) {
      fail(exchange.response(), exchange.callback(), failure);
    }
  }

  private static void fail(Response response, Callback callback, Throwable failure) {
    if (failure instanceof SploutException known && !response.isCommitted()) {
      if (known instanceof NothingChangedException) {
        response.getHeaders().put(ResponseHeaders.UNCHANGED, "true");
      }
      Responses.error(response, callback, known.code(), known.getMessage());
    } else {
      callback.failed(failure);
    }
  }
}
