package io.splout.server.sql.postgres.function;

import com.google.re2j.Pattern;

/**
 * A regular expression of PostgreSQL, compiled for RE2/J, which matches in linear time.
 *
 * @param size roughly the number of steps that one character of a text can take
 * @param isGreedy whether every quantifier takes all it can, so that the longest match is meant
 * @param isFlat whether it has no alternatives and no quantified group. Only then do the rules of
 *     RE2/J and of PostgreSQL surely give each group the same part of a match.
 */
record Regex(Pattern pattern, int size, boolean isGreedy, boolean isFlat) {}
