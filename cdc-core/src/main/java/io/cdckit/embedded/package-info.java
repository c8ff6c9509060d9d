/** Runs a source inside an application, and hands its changes to a callback. */
@NullMarked
package io.cdckit.embedded;

import org.jspecify.annotations.NullMarked;
