package io.splout.server.sql.postgres.function;

import io.splout.server.sql.postgres.value.PgType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Typical and awkward inputs for each type, as PostgreSQL would be given them. */
final class Samples {
  static final List<String> ZONES =
      of("UTC;Europe/Madrid;America/New_York;Asia/Kolkata;America/Sao_Paulo");

  private static final List<String> INT2 = of("0;1;-1;2;3;-2;7;12;31;-5;59;2026;32767;-32768");
  private static final List<String> INT4 = with(INT2, "233;128512;2147483647;-2147483648");
  private static final List<String> INT8 =
      with(INT4, "5000000000;9223372036854775807;-9223372036854775808");
  private static final List<String> NUMERIC =
      of(
          "0;1;-1;2;10;0.1;0.2;0.5;-0.5;2.5;-2.675;1.005;19.99;1234567.891;0.00001;1e18;99999999999999.9;9223372036854775807");
  private static final List<String> FLOAT4 =
      with(NUMERIC, "-0;1.5;1e6;123456;3e38;1e-30;Infinity;-Infinity");
  private static final List<String> FLOAT8 =
      with(FLOAT4, "1e15;1e23;5e-324;1e308;1e-300;0.30000000000000004;1767225600.123456;2e22");
  private static final List<String> TEXT =
      of(
          ";a;b;,;abc;a,b,,c;Hello wORLD x1y;  pad ;éa😀ÉB;it's \\ \"q\";select;aaa;12;-1.5; t ;NULL;2026-01-31;line\nbreak;{1,2};1 day");
  private static final List<String> DATE =
      of("2026-01-31;2024-02-29;2021-01-03;1999-12-31;2000-01-01;2018-11-04;0001-01-01;9999-12-31");
  private static final List<String> TIMESTAMP =
      with(
          DATE,
          "2026-03-29 02:30;2026-10-25 02:30;2026-03-28 02:30;2026-10-24 02:30:00.25;2026-11-01 01:30;2026-03-08 02:15:59.999999;1969-12-31 23:59:59.5;2024-12-30 12:00:01.000123;1850-06-11 13:04:05");
  private static final List<String> TIMESTAMPTZ =
      with(TIMESTAMP, "2026-10-25 00:30Z;2026-10-25 01:10Z;2026-11-01 05:30Z;2026-11-01 06:10Z");
  private static final List<String> INTERVAL =
      of(
          "0;1 day;-1 day;1 mon;1 year 2 mons 3 days 04:05:06.789;-14 mons 3 days -25:00:00.5;15 min;36 hours;0.000001 s;7 days;1 mon -30 days;1500 years;-2 days 1 hour");
  private static final List<String> JSON =
      of(
          """
          null;true;1;-1.50;"a";"x\\n\\u00e9\\"";[];{}; [1, "a" ,null,[2,3],{"a":1.0}] ;[1];[[3]];[{"a":1}];{"a":1};\
          {"b": {"a" : [1, 2e2, "z" ]}, "a":null, "aa":"\\ud83d\\ude00", "é":false};{"a":1,"a":{"b":2}};{"b":{"a":[200]}};{"a":"\\u0000"}""");

  private static final List<String> FIELDS =
      of(
          "microseconds;milliseconds;second;minute;hour;DAY;week;month;quarter;year;decade;century;millennium;dow;isodow;doy;isoyear;epoch;julian;timezone;timezone_hour;timezone_minute;mins;m;nonsense");
  private static final List<String> ZONE_NAMES =
      with(
          ZONES,
          "europe/london;Etc/GMT+3;+03;-03:30;UTC+2;GMT;Z;UT;WET;BST;CET;MET;CEST;EET;EEST;JST;KST;AEST;AEDT;NZST;NZDT;EDT;EST;CDT;CST;MDT;MST;PDT;PST;AKDT;AKST;HST;Mars/Base");
  private static final List<String> PATTERNS =
      of(
          """
          ;a;^a;c$;b*;a|ab|abc;(a)(b)?;(\\w+) (\\w+);([^,]*),(.*);[[:upper:]]+;[^a-c];\\s+;\\d{1,2};e.b;É;[]a-];\\W;[\\D];\
          \\ya;(a*)(a|b);a+?;(a)\\1;(?i)HELLO;(?=a);(;[a;*a;a{2,1};a{,2};\\\\;.;^line$;(a?)(a{2});x*;()""");
  private static final List<String> FLAGS = of(";;i;g;gi;ic;n");
  private static final List<String> FORMATS =
      of(
          """
          YYYY-MM-DD HH24:MI:SS.US;yyyy-mm-dd"T"hh24:mi:ss.ms;FMDay, FMDDth FMMonth YYYY;Day DAY day Dy DY dy;Month MONTH month Mon MON mon;\
          HH12:MI AM pm a.m. HH;IYYY-IW-ID IYY IY I;YYY YY Y CC Q WW W DDD D J;FMHH24 FMMI FMSS FMMM FMDDD FMYY FMMS FMYYYY;\
          DDTH MMth Dth YYYYth;TZH:TZM OF FMOF of tzh;TZ tz;SSSS SSSSS FF1 FF3 FF6;"Year \\"x" \\" YYYY \\ é;YYYY-MM-DDTHH24;Today is;RM;TMDay;""");
  private static final List<String> TIMES_AS_TEXT =
      of(
          "2026-01-31;2026-02-30;2026-1-5;20260131;31/01/2026;2026-03-29 02:30:00;2026-01-31 09:30:00.25;05 Mar 2026 12:15 AM;5 March 2026 1:15 pm");
  private static final List<String> INPUT_FORMATS =
      of(
          "YYYY-MM-DD;YYYYMMDD;DD/MM/YYYY;YYYY-MM-DD HH24:MI:SS;YYYY-MM-DD HH24:MI:SS.MS;DD Mon YYYY HH12:MI AM;DD Month YYYY HH:MI PM");

  private Samples() {}

  /** Splits a list at its semicolons. */
  static List<String> of(String list) {
    return List.of(list.split(";", -1));
  }

  static List<String> of(PgType type) {
    return switch (type) {
      case BOOL -> of("t;f");
      case INT2 -> INT2;
      case INT4 -> INT4;
      case INT8 -> INT8;
      case OID -> of("0;26;4294967295");
      case NUMERIC -> NUMERIC;
      case FLOAT4 -> FLOAT4;
      case FLOAT8 -> FLOAT8;
      case CHAR -> of(";r;1");
      case NAME -> with(TEXT, "UTF8");
      case VARCHAR, TEXT -> TEXT;
      case BYTEA -> of(";abc;\\x00ff5c7f80;" + "x".repeat(57) + ";" + "y".repeat(130));
      case DATE -> DATE;
      case TIMESTAMP -> TIMESTAMP;
      case TIMESTAMPTZ -> TIMESTAMPTZ;
      case INTERVAL -> INTERVAL;
      case JSON, JSONB -> JSON;
      case TEXT_ARRAY -> of("{};{a};{b,a};{b,a,-1};{3,0};{a,NULL};{0};{aa,\"x y\",\"\",\"null\"}");
      case INT2VECTOR, OIDVECTOR -> of("1;1 2 3");
      default -> type.isArray() ? arrays(of(type.element())) : List.of();
    };
  }

  private static List<String> arrays(List<String> elements) {
    List<String> arrays = new ArrayList<>(elements.isEmpty() ? List.of() : List.of("{}"));
    for (int i = 0; i < elements.size(); i += 3) {
      arrays.add("{\"" + elements.get(i).replace("\\", "\\\\").replace("\"", "\\\"") + "\",NULL}");
    }
    return arrays;
  }

  /** Returns inputs for one parameter, which for a text depend on what the function makes of it. */
  static List<String> of(Signature signature, int index) {
    String name = signature.name();
    PgType type = signature.parameters().get(index);
    if (type != PgType.TEXT) {
      boolean makesLongValues = Set.of("*generate_series", "repeat", "lpad", "rpad").contains(name);
      if (makesLongValues && type.isInteger()) {
        return of("0;1;-1;2;5;-3;12");
      }
      if (makesLongValues) {
        return type == PgType.INTERVAL
            ? of("0;1 day;-1 mon;1 mon;36 hours")
            : of("2026-01-31;2026-03-28 02:30;2026-06-01");
      }
      if (type == PgType.FLOAT8 && signature.result() == PgType.INTERVAL) {
        // With a large factor, the microseconds depend on how the server's processor rounds.
        return of("0;1;-1;2;3;7;0.1;0.5;-2.675;19.99;1000;1e18;Infinity");
      }
      if (name.startsWith("make_")) {
        return of(
            List.of("2024;2026;0", "1;2;12;13", "1;29;31", "0;23;24", "0;59", "0;59.9999;60;61")
                .get(index));
      }
      return of(type);
    }
    if (name.contains("regexp") || name.contains("~") || (name.equals("substring") && index == 1)) {
      boolean isReplacement = name.equals("regexp_replace") && index == 2;
      return index == 0
          ? TEXT
          : index == 1 ? PATTERNS : isReplacement ? of(";X;<\\&>;\\2\\1;\\\\1\\x\\") : FLAGS;
    }
    return switch (name) {
      case "extract", "date_part", "date_trunc" -> index == 0 ? FIELDS : ZONE_NAMES;
      case "timezone" -> ZONE_NAMES;
      case "to_char" -> FORMATS;
      case "to_date", "to_timestamp" -> index == 0 ? TIMES_AS_TEXT : INPUT_FORMATS;
      case "encode", "decode" ->
          of(index == 1 ? "hex;base64;escape;other" : ";YWJj;YQ==;YQ;00 ff;a\\\\b\\001;\\9");
      case "->", "->>", "?" -> of("a;b;aa;é;");
      default -> TEXT;
    };
  }

  private static List<String> with(List<String> first, String more) {
    return Stream.concat(first.stream(), of(more).stream()).toList();
  }
}
