/** Runs the Kafka example on local servers. */
@NullMarked
package io.cdckit.tour.kafka;

import org.jspecify.annotations.NullMarked;
