/** An exact MySQL source for Flink: see {@link io.cdckit.source.MySqlCdc}. */
@NullMarked
package io.cdckit.source;

import org.jspecify.annotations.NullMarked;
