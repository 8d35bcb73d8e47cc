/** Prints rows as a table, as CSV or as JSON. */
@NullMarked
package io.splout.server.command.output;

import org.jspecify.annotations.NullMarked;
