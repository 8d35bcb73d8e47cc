package io.splout.hadoop.input.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.splout.error.SploutException;
import io.splout.hadoop.descriptor.InputType;
import io.splout.hadoop.input.BadRowException;
import io.splout.hadoop.input.FileColumn;
import io.splout.hadoop.input.Piece;
import io.splout.hadoop.input.ReadErrors;
import io.splout.hadoop.input.RowCounter;
import io.splout.hadoop.input.text.ErrorHints;
import io.splout.hadoop.input.text.TextFile;
import io.splout.hadoop.row.BadValueException;
import io.splout.schema.ColumnType;
import java.io.Closeable;
import java.io.IOException;

/** Reads the objects in a part of a JSON file, and passes on the members of each. */
final class JsonObjects implements Closeable {
  static final int MAX_DEPTH = 500;

  /** SQLite's limit on a table's columns. */
  static final int MOST_COLUMNS = 2000;

  static final JsonFactory FACTORY =
      JsonFactory.builder()
          // Python writes NaN and Infinity.
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .streamReadConstraints(StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
          .build();

  /** Receives a member while the parser is at its value. It may read that value to its end. */
  interface Members {
    void accept(String name, JsonParser value) throws IOException, BadValueException;
  }

  private final TextFile file;
  private final JsonRecords records;
  private final RowCounter counter;
  private boolean atTop;
  private boolean first;

  JsonObjects(TextFile file, Piece piece, JsonLayout layout) {
    this.file = file;
    counter = new RowCounter(file.path(), "line", () -> file.linesBefore(piece));
    atTop = piece.start() == 0;
    try {
      records =
          layout == JsonLayout.LINES
              ? new JsonRecords.Lines(file.records(piece))
              : new JsonValueScanner(
                  file.path(), file.compression().open(file.path(), file.conf()));
    } catch (IOException e) {
      throw file.failure(e);
    }
  }

  /** Moves to the next record, or returns false at the end. */
  boolean next() {
    try {
      first = atTop;
      atTop = false;
      return records.next();
    } catch (IOException e) {
      throw file.failure(e);
    }
  }

  /**
   * Parses the current record. A fault is a {@link BadRowException}, which the caller may skip,
   * unless it shows that the rest of the file cannot be trusted either.
   */
  void read(Members members) {
    int length = records.end() - records.start();
    try (JsonParser parser = FACTORY.createParser(records.bytes(), records.start(), length)) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        throw notAnObject("it is not an object");
      }
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        parser.nextToken();
        members.accept(name, parser);
        parser.skipChildren();
      }
      if (parser.nextToken() != null) {
        throw notAnObject("more follows the object");
      }
    } catch (BadValueException e) {
      throw refusal(String.valueOf(e.getMessage()));
    } catch (StreamConstraintsException e) {
      throw refusal(
          "the row passes a limit: %d levels of nesting, %d characters in a number or %d in a name."
              .formatted(
                  MAX_DEPTH,
                  StreamReadConstraints.DEFAULT_MAX_NUM_LEN,
                  StreamReadConstraints.DEFAULT_MAX_NAME_LEN));
    } catch (JsonProcessingException e) {
      throw syntaxError(e);
    } catch (IOException e) {
      throw file.failure(e);
    }
  }

  /** Without line breaks to go by, a syntax error leaves in doubt where the next row begins. */
  private SploutException syntaxError(JsonProcessingException e) {
    String problem =
        e.getOriginalMessage().split(" \\(start marker| \\(for |: expected close|: enable ", 2)[0];
    if (records instanceof JsonRecords.Lines) {
      return notAnObject(problem);
    }
    int lineInRecord = e.getLocation() == null ? 1 : e.getLocation().getLineNr();
    return SploutException.badInput(
        "%s, the JSON is not valid: %s. %s"
            .formatted(
                counter.place(records.line() + lineInRecord - 1),
                BadValueException.shown(problem),
                problem.contains("UTF-8") ? "Save the file as UTF-8." : "Correct it."));
  }

  private SploutException notAnObject(String problem) {
    String text = records.text().strip();
    if (first && records instanceof JsonRecords.Lines lines) {
      String cause = ErrorHints.ofEncoding(lines.lines());
      if (cause.contains("UTF-16") || text.startsWith("{\0")) {
        return SploutException.badInput(file.path() + " is UTF-16. Save it as UTF-8.");
      } else if (!text.startsWith("{") && (!cause.isEmpty() || !secondLineIsObject())) {
        return ReadErrors.unreadable(
            file.path(),
            InputType.JSON,
            file.conf(),
            new IOException(
                "its first line, '%s', is not an object".formatted(BadValueException.shown(text))));
      }
    }
    return refusal(
        "'%s' is not one JSON object: %s. %s"
            .formatted(
                BadValueException.shown(text),
                BadValueException.shown(problem),
                problem.contains("UTF-8")
                    ? "Save the file as UTF-8."
                    : "Correct it, or set 'maxBadRows'."));
  }

  /** Tells a file with one damaged line at the top from a file that is not JSON at all. */
  private boolean secondLineIsObject() {
    try (JsonObjects again =
        new JsonObjects(file, new Piece(file.path(), 0, Long.MAX_VALUE), JsonLayout.LINES)) {
      again.next();
      return again.next() && again.records.text().strip().startsWith("{");
    } catch (IOException e) {
      throw file.failure(e);
    }
  }

  BadRowException refusal(String reason) {
    return new BadRowException(counter, records.line(), reason, records.text());
  }

  String place() {
    return counter.place(records.line());
  }

  long line() {
    return records.line();
  }

  long consumed() {
    return records.consumed();
  }

  /** Returns the column that a field would get if this were its only value. */
  static FileColumn column(String name, JsonToken value) {
    return switch (value) {
      case VALUE_NULL -> FileColumn.untyped(name);
      case VALUE_NUMBER_INT -> FileColumn.bigInteger(name);
      case VALUE_NUMBER_FLOAT -> FileColumn.decimal(name);
      case VALUE_TRUE, VALUE_FALSE -> FileColumn.of(name, ColumnType.BOOLEAN);
      case VALUE_STRING -> FileColumn.of(name, ColumnType.STRING);
      default -> FileColumn.of(name, ColumnType.JSON);
    };
  }

  @Override
  public void close() throws IOException {
    records.close();
  }
}
