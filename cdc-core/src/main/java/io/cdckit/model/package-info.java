/** The change model, in which every source ends. All of it is immutable and free of Kryo. */
@NullMarked
package io.cdckit.model;

import org.jspecify.annotations.NullMarked;
