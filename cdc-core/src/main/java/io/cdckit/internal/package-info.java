/** Shared by CDC Kit's modules. Nothing here is API. */
@NullMarked
package io.cdckit.internal;

import org.jspecify.annotations.NullMarked;
