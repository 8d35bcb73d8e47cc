package io.splout.server.sql.postgres.function;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.splout.server.sql.postgres.value.PgType;
import io.splout.server.sql.syntax.Tokenizer;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The functions and operators that are defined by a template, in the files next to this class. */
public final class Signatures {
  private static final Pattern DEFINITION =
      Pattern.compile("([^\\s(]+)\\(([^)]*)\\)\\s+(\\w+)\\s+=\\s+(.+)");

  /** The operators #, #> and #>> start as a comment does, but go on with > or a bracket. */
  private static final Pattern COMMENT = Pattern.compile("(?m)^#(?![>(]).*$");

  private static final Pattern CONTINUATION = Pattern.compile("\\R[ \\t]+");

  private static final Map<String, List<Signature>> BY_NAME =
      Stream.of("functions.txt", "catalog-functions.txt")
          .flatMap(Signatures::load)
          .collect(Collectors.groupingBy(Signature::name, Collectors.toUnmodifiableList()));

  private Signatures() {}

  /** Returns the overloads in the order of their definitions, and none for an unknown name. */
  public static List<Signature> named(String name) {
    return BY_NAME.getOrDefault(name, List.of());
  }

  static Stream<Signature> load(String file) {
    try (InputStream in =
        Objects.requireNonNull(Signatures.class.getResourceAsStream(file), file)) {
      String text = COMMENT.matcher(new String(in.readAllBytes(), UTF_8)).replaceAll("");
      return CONTINUATION
          .matcher(text)
          .replaceAll(" ")
          .lines()
          .filter(line -> !line.isBlank())
          .map(Signatures::parse);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Signature parse(String line) {
    Matcher parts = DEFINITION.matcher(line);
    if (!parts.matches()) {
      throw new IllegalStateException("Not a signature: " + line);
    }
    List<PgType> parameters =
        Arrays.stream(parts.group(2).split(","))
            .filter(name -> !name.isBlank())
            .map(Signatures::type)
            .toList();
    return new Signature(
        parts.group(1),
        parameters,
        type(parts.group(3)),
        Tokenizer.statements(parts.group(4)).get(0));
  }

  private static PgType type(String name) {
    return Objects.requireNonNull(PgType.named(name.strip()), name);
  }
}
