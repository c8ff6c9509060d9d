/** Copies tables in chunks, each as of a known place in the log. Not part of the API. */
@NullMarked
package io.cdckit.source.internal.copy;

import org.jspecify.annotations.NullMarked;
