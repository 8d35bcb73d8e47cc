/**
 * Writes the b-tree pages of a SQLite file straight from sorted rows, as SQLite's document
 * "Database File Format" describes them. That takes a fraction of the time that INSERTs do. SQLite
 * still makes the file and its schema, and this package fills the empty tables and indexes.
 */
@NullMarked
package io.splout.hadoop.generate.pages;

import org.jspecify.annotations.NullMarked;
