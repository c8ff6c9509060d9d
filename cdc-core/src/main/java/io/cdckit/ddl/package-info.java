/**
 * MySQL DDL as typed schema changes. {@link io.cdckit.ddl.DdlParser} reads one statement, a {@link
 * io.cdckit.ddl.Catalog} follows tables through many, {@link io.cdckit.ddl.Definitions} reads and
 * alters single definitions, and {@link io.cdckit.ddl.MySqlText} writes them as SQL.
 */
@NullMarked
package io.cdckit.ddl;

import org.jspecify.annotations.NullMarked;
