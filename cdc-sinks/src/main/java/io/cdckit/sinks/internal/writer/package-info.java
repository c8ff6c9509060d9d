/** What every sink shares: batching, retries, isolation of bad rows, and dead letters. */
@NullMarked
package io.cdckit.sinks.internal.writer;

import org.jspecify.annotations.NullMarked;
