/** Printing and converting values, for CDC Kit's modules. Nothing here is API. */
@NullMarked
package io.cdckit.format.internal;

import org.jspecify.annotations.NullMarked;
