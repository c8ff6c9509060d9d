/** How times are read and watermarks are made. Nothing here is API. */
@NullMarked
package io.cdckit.time.internal;

import org.jspecify.annotations.NullMarked;
