/** Shared by CDC Kit's own tests, tours and benchmarks. Nothing here is API. */
@NullMarked
package io.cdckit.testkit.internal;

import org.jspecify.annotations.NullMarked;
