/** Turns changes into what consumers read: JSON dialects, POJOs and {@code RowData}. */
@NullMarked
package io.cdckit.format;

import org.jspecify.annotations.NullMarked;
