/** JDBC sinks, their dead letters, and verification. Start at {@link io.cdckit.sinks.JdbcSinks}. */
@NullMarked
package io.cdckit.sinks;

import org.jspecify.annotations.NullMarked;
