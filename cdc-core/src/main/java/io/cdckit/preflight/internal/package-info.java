/** The checks themselves. Nothing here is API. */
@NullMarked
package io.cdckit.preflight.internal;

import org.jspecify.annotations.NullMarked;
