/** Changes as tables of Flink's Table API and SQL, which must be on the class path. */
@NullMarked
package io.cdckit.table;

import org.jspecify.annotations.NullMarked;
