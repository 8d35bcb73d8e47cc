package io.splout.server.sql.postgres.value;

/** The errors for input and values that do not belong to their type. */
final class Misfits {
  private Misfits() {}

  static PgError text(String text, PgType type) {
    boolean isTime = type.category() == PgType.Category.TIME || type == PgType.INTERVAL;
    return new PgError(
        isTime ? SqlState.INVALID_DATETIME_FORMAT : SqlState.INVALID_TEXT_REPRESENTATION,
        "invalid input syntax for type %s: \"%.100s\"".formatted(type.sqlName(), text));
  }

  /** PostgreSQL reads many more spellings of times, so text with a digit may well be right. */
  static PgError spelling(String text, PgType type, String example) {
    if (text.chars().noneMatch(Character::isDigit)) {
      return text(text, type);
    }
    return new PgError(
        SqlState.FEATURE_NOT_SUPPORTED,
        "Splout cannot read \"%.100s\" as type %s. Write it like '%s'."
            .formatted(text, type.sqlName(), example));
  }

  static PgError value(Object value, PgType type) {
    return new PgError(
        SqlState.DATATYPE_MISMATCH,
        "%s does not fit the type %s."
            .formatted(
                value instanceof byte[] ? "A blob" : "The value \"%.100s\"".formatted(value),
                type.sqlName()));
  }
}
