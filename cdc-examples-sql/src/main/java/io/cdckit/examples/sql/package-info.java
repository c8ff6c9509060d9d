/** Jobs to copy that use Flink SQL. */
@NullMarked
package io.cdckit.examples.sql;

import org.jspecify.annotations.NullMarked;
