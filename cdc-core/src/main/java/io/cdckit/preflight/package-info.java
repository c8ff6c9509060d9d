/** What preflight finds wrong with a server, an account or a job, and how to mend it. */
@NullMarked
package io.cdckit.preflight;

import org.jspecify.annotations.NullMarked;
