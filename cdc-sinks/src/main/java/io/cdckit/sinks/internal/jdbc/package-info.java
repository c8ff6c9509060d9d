/** Connections, and what differs between MySQL and PostgreSQL. */
@NullMarked
package io.cdckit.sinks.internal.jdbc;

import org.jspecify.annotations.NullMarked;
