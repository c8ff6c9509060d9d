/** The sinks that run one statement for each record. */
@NullMarked
package io.cdckit.sinks.internal.statement;

import org.jspecify.annotations.NullMarked;
