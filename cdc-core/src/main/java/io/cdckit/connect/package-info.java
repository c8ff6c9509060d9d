/** Where to connect, and which tables to read from where. */
@NullMarked
package io.cdckit.connect;

import org.jspecify.annotations.NullMarked;
