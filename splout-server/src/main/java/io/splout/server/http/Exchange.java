package io.splout.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.json.Json;
import io.splout.server.process.HeapBudget;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.Fields;
import org.jspecify.annotations.Nullable;

/**
 * One HTTP request with its whole body, and the methods to answer it. Any thread may answer, but
 * only once.
 */
public final class Exchange {
  private static final int SMALLEST_GZIPPED = 16 << 10;

  /**
   * The usual level of compression would double the time of a large answer, and make it only a
   * tenth smaller.
   */
  private static final class QuickGzip extends GZIPOutputStream {
    QuickGzip(OutputStream out) throws IOException {
      super(out, 64 << 10);
      def.setLevel(Deflater.BEST_SPEED);
    }
  }

  private final Request request;
  private final Response response;
  private final Callback callback;
  private final HttpRoute route;
  private final List<String> path;
  private final byte[] body;
  private final HeapBudget budget;
  private final DisconnectWatch watch;
  private boolean answering;
  private @Nullable Fields parameters;

  Exchange(
      Request request,
      Response response,
      Callback callback,
      HttpRoute route,
      List<String> path,
      byte[] body,
      HeapBudget budget) {
    this.request = request;
    this.response = response;
    this.callback = callback;
    this.route = route;
    this.path = path;
    this.body = body;
    this.budget = budget;
    watch = DisconnectWatch.of(request);
    if (!route.blocking()) {
      watch.begin(request);
    }
  }

  /** Returns the decoded value of a variable in the route's path template. */
  public String path(String name) {
    return route.variable(name, path);
  }

  /** Returns the first value of a parameter in the query string, or null if it is absent. */
  public @Nullable String parameter(String name) {
    List<String> values = parameters(name);
    return values.isEmpty() ? null : values.get(0);
  }

  /** Returns all the values of a parameter in the query string, in order. */
  public List<String> parameters(String name) {
    if (parameters == null) {
      parameters = QueryString.parameters(request);
    }
    return parameters.getValuesOrEmpty(name);
  }

  /**
   * Reads a whole number from 0 to {@code most}. It comes from the path if the template has a
   * variable of that name, and otherwise from the query string.
   */
  public long number(String name, long most) {
    String text = route.segments().contains("{" + name + "}") ? path(name) : parameter(name);
    if (text == null || !text.matches("\\d{1,18}") || Long.parseLong(text) > most) {
      throw SploutException.badInput("'" + name + "' must be a number from 0 to " + most + ".");
    }
    return Long.parseLong(text);
  }

  public byte[] body() {
    return body;
  }

  public void json(int status, @Nullable Object value) {
    jsonBytes(status, ByteBuffer.wrap(value == null ? "null".getBytes(UTF_8) : Json.write(value)));
  }

  /** Answers with JSON that is already written. */
  public void jsonBytes(int status, ByteBuffer json) {
    send(status, Responses.JSON, json);
  }

  /** Answers with the status 200 and CSV that is already written, in UTF-8. */
  public void csvBytes(ByteBuffer csv) {
    send(200, Responses.CSV, csv);
  }

  /** A large answer needs room in the heap's budget, and is gzipped if the caller accepts that. */
  private void send(int status, HttpField contentType, ByteBuffer body) {
    beginAnswer();
    if (body.remaining() >= SMALLEST_GZIPPED) {
      boolean gzip =
          request.getHeaders().getQualityCSV(HttpHeader.ACCEPT_ENCODING).contains("gzip");
      try {
        TransferLimits.lease(request, budget).require((gzip ? 2L : 1L) * body.remaining());
      } catch (SploutException refusal) {
        error(refusal.code(), refusal.getMessage());
        return;
      }
      TransferLimits.limitTime(request);
      response.getHeaders().add(HttpHeader.VARY, "Accept-Encoding");
      if (gzip) {
        // Compression is too slow for a network thread.
        request.getComponents().getExecutor().execute(() -> sendGzipped(status, contentType, body));
        return;
      }
    }
    Responses.send(response, callback, status, contentType, body);
  }

  /** Answers with the code's status and {@code {"error": {"code", "message"}}}. */
  public void error(ErrorCode code, String message) {
    beginAnswer();
    Responses.error(response, callback, code, message);
  }

  public Request request() {
    return request;
  }

  public Response response() {
    return response;
  }

  /** Returns the callback that an endpoint must complete if it writes the response itself. */
  public Callback callback() {
    beginAnswer();
    return callback;
  }

  private void beginAnswer() {
    // The watch is ended only on the first call. By a second call it may be watching the
    // connection's next request.
    if (!answering && watch.end()) {
      response.getHeaders().put(HttpHeader.CONNECTION, "close");
    }
    answering = true;
  }

  private void sendGzipped(int status, HttpField contentType, ByteBuffer body) {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream gzip = new QuickGzip(packed)) {
      BufferUtil.writeTo(body, gzip);
    } catch (IOException e) {
      callback.failed(e);
      return;
    }
    response.getHeaders().put(HttpHeader.CONTENT_ENCODING, "gzip");
    Responses.send(response, callback, status, contentType, ByteBuffer.wrap(packed.toByteArray()));
  }
}
