/** JMH benchmarks of the work on one record, from a {@code SourceRecord} to what a job receives. */
@NullMarked
package io.cdckit.benchmarks.records;

import org.jspecify.annotations.NullMarked;
