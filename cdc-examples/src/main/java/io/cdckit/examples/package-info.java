/** Jobs to copy. */
@NullMarked
package io.cdckit.examples;

import org.jspecify.annotations.NullMarked;
