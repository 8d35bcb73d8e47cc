/** Prints the reports of {@code splout status}. */
@NullMarked
package io.splout.server.command.status;

import org.jspecify.annotations.NullMarked;
