/** Jobs to copy that use Kafka. */
@NullMarked
package io.cdckit.examples.kafka;

import org.jspecify.annotations.NullMarked;
