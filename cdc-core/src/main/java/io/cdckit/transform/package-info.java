/** Filters, masks, renames and maps changes, their definitions and their schema changes. */
@NullMarked
package io.cdckit.transform;

import org.jspecify.annotations.NullMarked;
