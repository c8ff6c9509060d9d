/** The change model from Flink CDC's MySQL connector. */
@NullMarked
package io.cdckit.deserializers;

import org.jspecify.annotations.NullMarked;
