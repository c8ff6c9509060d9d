/** Runs the examples on local servers and tells what happens. Nothing here is meant for copying. */
@NullMarked
package io.cdckit.tour;

import org.jspecify.annotations.NullMarked;
