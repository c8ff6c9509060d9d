/** Carries a stream of changes through a message broker and back into the model. */
@NullMarked
package io.cdckit.relay;

import org.jspecify.annotations.NullMarked;
