/** Real local servers and Flink jobs for tests, and builders of changes. */
@NullMarked
package io.cdckit.testkit;

import org.jspecify.annotations.NullMarked;
