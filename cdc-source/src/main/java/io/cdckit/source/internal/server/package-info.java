/** The connections to the source server, and what they can learn of it. Not part of the API. */
@NullMarked
package io.cdckit.source.internal.server;

import org.jspecify.annotations.NullMarked;
