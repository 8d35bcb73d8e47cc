/** Makes the next version of a tablespace folder from the present one and files of changes. */
@NullMarked
package io.splout.hadoop.update;

import org.jspecify.annotations.NullMarked;
