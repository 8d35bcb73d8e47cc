package io.splout.server.differential;

import static io.splout.server.differential.Dice.name;

import io.splout.server.differential.Dataset.Table;
import io.splout.server.differential.Expressions.Kind;
import io.splout.server.differential.Source.Ref;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The grammar of FROM clauses and of the conditions that pin them to keys. */
final class Sources {
  private static final Pattern HOLE = Pattern.compile("\\{(\\w+)(?: (\\w+))?(?: (\\w+))?}");

  private final Dice dice;
  private final Dataset data;
  private final Nesting nesting;
  private final List<Object> key;
  private final List<Object> otherKey;

  Sources(Dice dice, Dataset data) {
    this.dice = dice;
    this.data = data;
    nesting = new Nesting(dice, this);
    key = dice.draw(data.keys);
    otherKey = dice.draw(data.keys);
  }

  Source of(Form form) {
    return switch (form) {
      case PINNED_NESTED -> phrase(form, Phrases.PINNED, List.of(key));
      case NEAR_PIN -> phrase(form, Phrases.NEAR_PINS, List.of());
      case OTHER_JOIN -> phrase(form, Phrases.JOINS, List.of());
      case STAGED -> phrase(form, Phrases.STAGED, List.of());
      case NESTED -> phrase(form, Phrases.NESTED, List.of());
      case SUBQUERY -> phrase(form, Phrases.SUBQUERIES, List.of());
      case REPLICATED ->
          dice.chance(40) ? phrase(form, Phrases.REPLICATED, List.of()) : joined(form);
      default -> joined(form);
    };
  }

  /** Expressions over the columns of these tables. */
  Expressions over(List<Ref> tables) {
    return new Expressions(dice, kind -> column(dice.pick(tables), kind))
        .withTraps(data.hidesRows());
  }

  /** One that cannot contradict a pin, which would leave no shard to prefer. */
  String offKeyPredicate(List<Ref> tables) {
    return new Expressions(
            dice, kind -> column(dice.pick(tables), kind == Kind.KEY ? Kind.NUMERAL : kind))
        .withTraps(data.hidesRows())
        .predicate();
  }

  private String column(Ref table, Kind kind) {
    if (kind == Kind.INTEGER && table.own() != null && dice.chance(25)) {
      return dice.maybe(30, name(table.qualifier()) + ".") + name(table.own());
    }
    return column(
        table,
        switch (kind) {
          case INTEGER -> dice.pick("n", "n", "n", "id");
          case REAL -> "r";
          case WORD -> "s";
          case NUMERAL -> "t";
          case BLOB -> "b";
          case HUGE -> "big";
          case WILD -> "wild";
          default -> dice.chance(80) ? dice.pick(table.key()) : "k";
        });
  }

  String column(Ref table, String column) {
    return (table.alone() && dice.chance(75) ? "" : name(table.qualifier()) + ".") + name(column);
  }

  private Source joined(Form form) {
    List<Table> tables = tables(form);
    int joins = tables.size() - 1;
    List<Ref> refs = new ArrayList<>();
    List<String> where = new ArrayList<>();
    List<Ref> pinnable = new ArrayList<>();
    StringBuilder from = new StringBuilder();
    for (Table table : tables) {
      boolean once = tables.indexOf(table) == tables.lastIndexOf(table);
      String alias =
          once && dice.chance(40)
              ? null
              : List.of("a", dice.pick("b", "parts"), "my c").get(refs.size());
      List<String> fields = table.key().isEmpty() ? data.orders.key() : table.key();
      Ref ref =
          new Ref(
              alias == null ? table.name() : alias,
              fields,
              joins == 0,
              once ? table.ownColumn() : null);
      String named =
          name(table.name()) + (alias == null ? "" : dice.pick(" ", " AS ") + name(alias));
      String join =
          refs.isEmpty()
              ? ""
              : dice.pick(
                  " JOIN ",
                  " INNER JOIN ",
                  ", ",
                  " CROSS JOIN ",
                  " LEFT JOIN ",
                  " LEFT JOIN ",
                  " LEFT OUTER JOIN ");
      if (refs.isEmpty()) {
        from.append(named);
      } else if (refs.size() == 1
          && !join.equals(", ")
          && fields.equals(refs.get(0).key())
          && dice.chance(35)) {
        from.append(
            join
                + named
                + " USING ("
                + String.join(", ", fields.stream().map(Dice::name).toList())
                + ")");
      } else {
        String on =
            table.key().isEmpty() ? offKey(dice.pick(refs), ref) : onKey(dice.pick(pinnable), ref);
        on += dice.maybe(25, " AND " + offKeyPredicate(List.of(refs.get(0), ref)));
        if (join.equals(", ")) {
          from.append(join + named);
          where.add(on);
        } else if (joins == 1 && !join.contains("LEFT") && dice.chance(40)) {
          from.insert(0, named + join).append(" ON " + on);
        } else {
          from.append(join + named + " ON " + on);
        }
      }
      refs.add(ref);
      if (!table.key().isEmpty() && !join.contains("LEFT")) {
        pinnable.add(ref);
      }
    }
    List<List<Object>> keys = new ArrayList<>();
    switch (form) {
      case PINNED, PINNED_JOIN -> {
        where.add(pin(dice.pick(pinnable), key));
        keys.add(key);
      }
      case PINNED_LIST -> where.add(pinList(dice.pick(pinnable), keys));
      case PINNED_TO_ODD_VALUE -> where.add(oddPin(refs.get(0)));
      case NO_ROWS ->
          where.add(column(refs.get(0), "id") + dice.pick(" < 0", " IS NULL", " = 1000"));
      default -> {}
    }
    return new Source(form, "", from.toString(), where, refs, keys);
  }

  private List<Table> tables(Form form) {
    int joins =
        switch (form) {
          case KEY_JOIN, REPLICATED_JOIN, PINNED_JOIN -> dice.pick(1, 1, 2);
          case PINNED_LIST, REPLICATED, NO_ROWS -> dice.pick(0, 0, 1);
          default -> 0;
        };
    List<Table> tables = new ArrayList<>(List.of(table(form == Form.REPLICATED)));
    for (int i = 0; i < joins; i++) {
      boolean replicated =
          form == Form.REPLICATED_JOIN
              ? i == 0 || dice.chance(50)
              : (i > 0 || form != Form.KEY_JOIN) && dice.chance(30);
      tables.add(table(replicated || form == Form.REPLICATED));
    }
    return tables;
  }

  private Table table(boolean replicated) {
    return replicated
        ? dice.pick(data.regions, data.groups)
        : dice.pick(data.orders, data.items, data.events);
  }

  private String onKey(Ref left, Ref right) {
    List<String> terms = new ArrayList<>();
    for (int i = 0; i < key.size(); i++) {
      terms.add(equal(column(left, left.key().get(i)), column(right, right.key().get(i))));
    }
    return String.join(" AND ", terms);
  }

  private String offKey(Ref left, Ref right) {
    return equal(
        column(left, dice.pick("n", "n", "t", "id")), column(right, dice.pick("id", "n", "t")));
  }

  private String equal(String left, String right) {
    String operator = dice.pick(" = ", " = ", "=", " == ");
    return dice.chance(70) ? left + operator + right : right + operator + left;
  }

  private String pin(Ref table, List<Object> to) {
    List<String> terms = new ArrayList<>();
    for (int i = 0; i < to.size(); i++) {
      String column = column(table, table.key().get(i));
      String term =
          dice.chance(85)
              ? equal(column, spell(to.get(i)))
              : column + " IN (" + spell(to.get(i)) + ")";
      terms.add(dice.below(terms.size() + 1), dice.chance(10) ? "(" + term + ")" : term);
    }
    return String.join(" AND ", terms);
  }

  /** Adds to {@code keys} each combination of the listed fields. */
  private String pinList(Ref table, List<List<Object>> keys) {
    List<List<Object>> chosen =
        Stream.generate(() -> dice.draw(data.keys)).limit(2 + dice.below(2)).toList();
    List<String> terms = new ArrayList<>();
    for (int i = 0; i < key.size(); i++) {
      int field = i;
      List<String> listed = chosen.stream().map(one -> spell(one.get(field))).toList();
      terms.add(column(table, table.key().get(i)) + " IN (" + String.join(", ", listed) + ")");
    }
    for (List<Object> first : chosen) {
      chosen.forEach(
          second -> keys.add(key.size() == 1 ? first : List.of(first.get(0), second.get(1))));
    }
    return String.join(" AND ", terms);
  }

  /** Values that equal no key, or one only by a conversion that is easy to get wrong. */
  private String oddPin(Ref table) {
    List<String> odd =
        List.of(
            "NULL",
            "7.5",
            "'7x'",
            "' 7'",
            "'7 '",
            "'+7'",
            "'7e0'",
            "'0x7'",
            "0x7",
            "7e0",
            "70e-1",
            "007",
            "1_0",
            "7.",
            ".7e1",
            "1.50",
            "x'37'",
            "''",
            "TRUE",
            "false",
            "-0",
            "-0.0",
            "'-0'",
            "- 7",
            "+7",
            "-'7'",
            "- -7",
            "9e999",
            "9007199254740993.0",
            "'9007199254740993.0'",
            "'9007199254740993'",
            "9223372036854775807.0",
            "9223372036854775808",
            "-9223372036854775808",
            "'-9223372036854775808'",
            "-9223372036854775809",
            "0xFFFFFFFFFFFFFFFF",
            "'7.00000000000000000001'",
            "1.00000000000000000001",
            "'٧'",
            "'1e-400'");
    List<Object> bound =
        Dataset.values(
            null,
            7.5,
            7.0,
            1.5,
            -0.0,
            "\t7\n",
            "7\0",
            " 1",
            "1e1",
            new byte[] {55},
            0x1p53,
            0x1p63,
            -0x1p63);
    int oddField = dice.below(key.size());
    List<String> terms = new ArrayList<>();
    for (int i = 0; i < key.size(); i++) {
      Object parameter = dice.draw(bound);
      String value = dice.chance(75) ? dice.draw(odd) : dice.value(parameter);
      value = i != oddField || value.contains("\0") ? spell(key.get(i)) : value;
      terms.add(
          column(table, table.key().get(i))
              + (dice.chance(60)
                  ? " = " + value
                  : " IN (" + value + ", " + spell(key.get(i)) + ")"));
    }
    return String.join(" AND ", terms);
  }

  /** A constant that the column's affinity turns into this field. */
  private String spell(Object field) {
    List<Object> same = new ArrayList<>(List.of(field, field));
    if (field instanceof Long number) {
      same.add(number.toString());
      if (number >= 0 && number < 1000) {
        same.addAll(List.of(number.doubleValue(), "00" + number, number + ".0"));
      }
    } else if (field.toString().matches("0|-?[1-9]\\d*")) {
      same.add(Long.valueOf(field.toString()));
    } else if (field.toString().matches("\\d\\.0")) {
      same.add(Double.valueOf(field.toString()));
    }
    return dice.value(dice.draw(same));
  }

  private Source phrase(Form form, List<String> phrases, List<List<Object>> keys) {
    String[] parts = dice.pick(phrases).split("¦", -1);
    String from = parts[parts.length - 2];
    List<Ref> refs =
        Stream.of("a", "b", "c")
            .filter(alias -> from.matches(".* " + alias + "\\b(?![.}]).*"))
            .map(this::ref)
            .toList();
    String where = expand(parts[parts.length - 1]).strip();
    String with = parts.length > 2 ? expand(parts[0]) : "";
    return new Source(
        form, with, expand(from).strip(), where.isEmpty() ? List.of() : List.of(where), refs, keys);
  }

  private Ref ref(String alias) {
    return new Ref(alias, data.orders.key(), false, null);
  }

  /** Fills the holes that {@link Phrases} describes. */
  String expand(String phrase) {
    return HOLE.matcher(phrase)
        .replaceAll(
            hole -> Matcher.quoteReplacement(fill(hole.group(1), hole.group(2), hole.group(3))));
  }

  private Stream<String> columnsButN() {
    return Stream.concat(
        data.orders.key().stream(), Stream.of("id", "r", "s", "t", "b", "big", "wild"));
  }

  private static String listed(Stream<String> columns, String format) {
    return String.join(", ", columns.map(format::formatted).toList());
  }

  private String fill(String hole, String first, String second) {
    Ref table = first == null ? ref("") : ref(first);
    return switch (hole) {
      case "P" -> name(data.orders.name());
      case "Q" -> name(data.items.name());
      case "E" -> name(data.events.name());
      case "R" -> name(dice.pick(data.regions, data.groups).name());
      case "S" -> name(table(dice.chance(20)).name());
      case "T" -> nesting.table();
      case "c" -> nesting.condition(first);
      case "scalar" -> nesting.scalar(first);
      case "link" -> nesting.link(first, second);
      case "key" -> listed(table.key().stream(), first + ".%s");
      case "but" -> listed(columnsButN(), first + ".%s");
      case "least" -> listed(columnsButN(), "min(" + first + ".%1$s) AS %1$s");
      case "i" -> over(List.of(table)).binary(Kind.INTEGER);
      case "cmp" -> dice.pick("<", "<=", ">", ">=", "=");
      case "left" -> dice.pick("JOIN", "LEFT JOIN");
      case "keys" -> String.join(", ", data.orders.key());
      case "values" -> String.join(", ", key.stream().map(this::spell).toList());
      case "v" -> spell(key.get(0));
      case "w" -> spell(otherKey.get(0));
      case "pin" -> pin(table, key);
      case "other" -> pin(table, otherKey);
      case "rest" ->
          key.size() == 1
              ? ""
              : (first == null ? "" : first + ".") + "k2 = " + spell(key.get(1)) + " AND";
      case "on" -> onKey(table, ref(second));
      case "p" -> over(List.of(table)).predicate();
      case "e" ->
          over(List.of(table)).binary(dice.pick(Kind.INTEGER, Kind.WORD, Kind.NUMERAL, Kind.KEY));
      case "n" -> dice.value(dice.draw(List.of(1L, 2L, 3L, 7L)));
      case "outer" -> dice.pick("LEFT JOIN", "RIGHT JOIN", "FULL JOIN", "FULL OUTER JOIN");
      case "join" -> dice.pick("JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN");
      case "not" -> dice.maybe(50, "NOT");
      case "union" -> dice.pick("UNION", "UNION ALL", "INTERSECT", "EXCEPT");
      default -> throw new IllegalArgumentException(hole);
    };
  }
}
