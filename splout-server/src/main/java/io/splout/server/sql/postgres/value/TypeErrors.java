package io.splout.server.sql.postgres.value;

/** Makes the errors for a text or a value that does not fit its type. */
final class TypeErrors {
  private TypeErrors() {}

  static PgError invalidInput(String text, PgType type) {
    boolean isTime = type.category() == PgType.Category.TIME || type == PgType.INTERVAL;
    return new PgError(
        isTime ? SqlState.INVALID_DATETIME_FORMAT : SqlState.INVALID_TEXT_REPRESENTATION,
        "invalid input syntax for type %s: \"%.100s\"".formatted(type.sqlName(), text));
  }

  /**
   * PostgreSQL reads many more spellings of times than Splout does. So a text that has a digit is
   * reported as unsupported, and not as wrong.
   */
  static PgError unknownSpelling(String text, PgType type, String example) {
    if (text.chars().noneMatch(Character::isDigit)) {
      return invalidInput(text, type);
    }
    return new PgError(
        SqlState.FEATURE_NOT_SUPPORTED,
        "Splout cannot read \"%.100s\" as type %s. Write it like '%s'."
            .formatted(text, type.sqlName(), example));
  }

  static PgError mismatch(Object value, PgType type) {
    return new PgError(
        SqlState.DATATYPE_MISMATCH,
        "%s does not fit the type %s."
            .formatted(
                value instanceof byte[] ? "A blob" : "The value \"%.100s\"".formatted(value),
                type.sqlName()));
  }
}
