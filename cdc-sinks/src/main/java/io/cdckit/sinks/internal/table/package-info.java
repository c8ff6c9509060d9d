/** Reading, writing and altering one table of a target, in either dialect. */
@NullMarked
package io.cdckit.sinks.internal.table;

import org.jspecify.annotations.NullMarked;
