/** Follows the log, and fits it to the chunks that were copied. Not part of the API. */
@NullMarked
package io.cdckit.source.internal.follow;

import org.jspecify.annotations.NullMarked;
