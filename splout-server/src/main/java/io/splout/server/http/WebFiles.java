package io.splout.server.http;

import io.splout.error.ErrorCode;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.MimeTypes;
import org.eclipse.jetty.server.Response;
import org.jspecify.annotations.Nullable;

/** Serves the classpath's {@code webapp/} folder at {@code /}. A folder gives its index.html. */
public final class WebFiles {
  /** No segment may begin with a dot, so that a name cannot reach outside the folder. */
  private static final Pattern FILE_NAME = Pattern.compile("(?!.*(^|/)[./])[\\w./-]{1,200}\\.\\w+");

  /**
   * If a user's value ever reached a page as markup, this policy would keep it from running a
   * script or sending data elsewhere.
   */
  private static final String CONTENT_POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:;"
          + " connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'self'";

  private WebFiles() {}

  public static void addTo(Routes routes) {
    routes.addBlocking("GET", "/{*file}", Access.PUBLIC, WebFiles::serve);
  }

  private static void serve(Exchange exchange) throws IOException {
    String path = exchange.path("file");
    String name = path.isEmpty() || path.endsWith("/") ? path + "index.html" : path;
    Response response = exchange.response();
    URL file = find(name);
    if (file != null) {
      String type =
          Objects.requireNonNullElse(
              MimeTypes.DEFAULTS.getMimeByExtension(name), "application/octet-stream");
      response
          .getHeaders()
          .put(HttpHeader.CONTENT_TYPE, type.startsWith("text/") ? type + ";charset=UTF-8" : type)
          .put(HttpHeader.CACHE_CONTROL, "no-cache")
          .put("Content-Security-Policy", CONTENT_POLICY)
          // Another site could put the console in a frame and trick a user into clicking its
          // buttons.
          .put("X-Frame-Options", "SAMEORIGIN")
          .put(Responses.NO_SNIFFING);
      if (name.equals("splout.js")) {
        // Any site may import the client. A page that may not query then gets the client's clear
        // error instead of a failed import.
        response.getHeaders().put(HttpHeader.ACCESS_CONTROL_ALLOW_ORIGIN, "*");
      }
      try (InputStream bytes = file.openStream()) {
        response.write(true, ByteBuffer.wrap(bytes.readAllBytes()), exchange.callback());
      }
    } else if (find(name + "/index.html") != null) {
      String query = exchange.request().getHttpURI().getQuery();
      String location = "/" + name + "/" + (query == null ? "" : "?" + query);
      Response.sendRedirect(exchange.request(), response, exchange.callback(), location);
    } else {
      exchange.error(ErrorCode.NOT_FOUND, Router.nothingAt("/" + path));
    }
  }

  private static @Nullable URL find(String name) {
    return name.length() <= 200 && FILE_NAME.matcher(name).matches()
        ? WebFiles.class.getResource("/webapp/" + name)
        : null;
  }
}
