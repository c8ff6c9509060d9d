/** The replica sink. {@link io.cdckit.sinks.internal.replica.ReplicaWriter} has its design note. */
@NullMarked
package io.cdckit.sinks.internal.replica;

import org.jspecify.annotations.NullMarked;
