/** Reads the binlog: its transport, events, transactions and rows. Not part of the API. */
@NullMarked
package io.cdckit.source.internal.log;

import org.jspecify.annotations.NullMarked;
