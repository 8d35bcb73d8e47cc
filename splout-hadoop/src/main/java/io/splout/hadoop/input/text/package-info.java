/**
 * Reads separated and fixed-width text. The reader of JSON Lines also takes its lines from here.
 */
@NullMarked
package io.splout.hadoop.input.text;

import org.jspecify.annotations.NullMarked;
