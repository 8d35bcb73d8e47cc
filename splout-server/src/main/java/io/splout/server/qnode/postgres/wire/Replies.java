package io.splout.server.qnode.postgres.wire;

import io.splout.server.sql.postgres.value.PgColumn;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.PgType;
import io.splout.server.sql.postgres.value.SqlState;
import java.util.List;

/** Writes the server's messages, except for rows. Each has the name that the protocol gives it. */
public final class Replies {
  /** Drivers prepare a statement again by themselves after an error with exactly this message. */
  public static final String RESULT_TYPE_CHANGED = "cached plan must not change result type";

  private static final int LONGEST_ERROR = 8000;

  private final Outbox out;

  public Replies(Outbox out) {
    this.out = out;
  }

  public void authenticationOk() {
    out.begin('R').int32(0).end();
  }

  public void authenticationCleartextPassword() {
    out.begin('R').int32(3).end();
  }

  /** Says that the newest version is 3.0, and that none of these options is known. */
  public void negotiateProtocolVersion(int version, List<String> unknownOptions) {
    out.begin('v').int32(version).int32(unknownOptions.size());
    unknownOptions.forEach(out::string);
    out.end();
  }

  public void backendKeyData(int processId, int secret) {
    out.begin('K').int32(processId).int32(secret).end();
  }

  public void parameterStatus(String name, String value) {
    out.begin('S').string(name).string(value).end();
  }

  public void readyForQuery(char transactionStatus) {
    out.begin('Z').int8(transactionStatus).end();
    out.flush();
  }

  public void parseComplete() {
    out.begin('1').end();
  }

  public void bindComplete() {
    out.begin('2').end();
  }

  public void closeComplete() {
    out.begin('3').end();
  }

  public void noData() {
    out.begin('n').end();
  }

  public void portalSuspended() {
    out.begin('s').end();
  }

  public void emptyQueryResponse() {
    out.begin('I').end();
  }

  public void commandComplete(String tag) {
    out.begin('C').string(tag).end();
  }

  public void parameterDescription(List<PgType> types) {
    out.begin('t').int16(types.size());
    types.forEach(type -> out.int32(type.oid()));
    out.end();
  }

  /** Returns the message's bytes too, which {@link #repeat} can send again. */
  public byte[] rowDescription(List<PgColumn> columns, Formats formats) {
    out.begin('T').int16(columns.size());
    for (int i = 0; i < columns.size(); i++) {
      PgType type = columns.get(i).type();
      // A result's column names no table and no column of one, and its type has no modifier.
      out.string(columns.get(i).name()).int32(0).int16(0);
      out.int32(type.oid()).int16(type.size()).int32(-1).int16(formats.isBinary(i) ? 1 : 0);
    }
    return out.endAndCopy();
  }

  public void repeat(byte[] message) {
    out.raw(message);
  }

  /**
   * @param position the place of the mistake in characters, counting from 1, or 0 if it has none
   */
  public void error(PgError error, int position) {
    fields('E', "ERROR", error.state(), error.getMessage());
    if (position > 0) {
      out.int8('P').string(Integer.toString(position));
    }
    if (error.getMessage().equals(RESULT_TYPE_CHANGED)) {
      out.int8('R').string("RevalidateCachedQuery");
    }
    out.int8(0).end();
    out.flush();
  }

  /** Reports an error after which the connection is closed. */
  public void fatal(PgError error) {
    fields('E', "FATAL", error.state(), error.getMessage());
    out.int8(0).end();
    out.flush();
  }

  public void warning(SqlState state, String message) {
    fields('N', "WARNING", state, message);
    out.int8(0).end();
  }

  private void fields(char type, String severity, SqlState state, String message) {
    out.begin(type).int8('S').string(severity).int8('V').string(severity);
    out.int8('C').string(state.code());
    out.int8('M').string(message.substring(0, Math.min(message.length(), LONGEST_ERROR)));
  }
}
