/** Turns the flags of {@code splout token} into a token's claims. */
@NullMarked
package io.splout.server.command.token;

import org.jspecify.annotations.NullMarked;
