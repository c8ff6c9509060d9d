/** Runs the SQL examples on local servers. */
@NullMarked
package io.cdckit.tour.sql;

import org.jspecify.annotations.NullMarked;
