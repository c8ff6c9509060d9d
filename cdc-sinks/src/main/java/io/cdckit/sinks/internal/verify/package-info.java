/** Compares a source's tables with their copies. */
@NullMarked
package io.cdckit.sinks.internal.verify;

import org.jspecify.annotations.NullMarked;
