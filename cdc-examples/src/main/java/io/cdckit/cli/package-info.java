/** The commands of {@code ./cdc}. Each is a short job on the public API. */
@NullMarked
package io.cdckit.cli;

import org.jspecify.annotations.NullMarked;
