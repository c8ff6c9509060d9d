/** Event time for a stream of changes, and its late rows. */
@NullMarked
package io.cdckit.time;

import org.jspecify.annotations.NullMarked;
