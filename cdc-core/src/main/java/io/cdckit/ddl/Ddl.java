package io.cdckit.ddl;

import io.cdckit.model.SchemaAction;
import io.cdckit.model.TableId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement as it was written, before it meets the tables it names. */
sealed interface Ddl {
    /** {@code CREATE TABLE}, as the actions that make the table from an empty one or a template. */
    record Create(
            TableId table, boolean ifNotExists, @Nullable TableId like, List<SchemaAction> actions)
            implements Ddl {}

    /** Actions on one table. */
    record Alter(TableId table, List<SchemaAction> actions) implements Ddl {}

    /** {@code DROP TABLE}, for one of its tables. */
    record Drop(TableId table) implements Ddl {}

    /** {@code RENAME TABLE}, whose steps follow one another. */
    record Rename(List<Step> steps) implements Ddl {}

    /** One step of a rename. */
    record Step(TableId from, TableId to) {}

    /** {@code CREATE DATABASE}, with no collation if it takes the server's. */
    record CreateDatabase(String name, boolean ifNotExists, @Nullable String collation)
            implements Ddl {}

    /** A change of a database's default collation; null if it is not known to what. */
    record AlterDatabase(String name, @Nullable String collation) implements Ddl {}

    /** {@code DROP DATABASE}. */
    record DropDatabase(String name) implements Ddl {}

    /** A table named by a statement that is not understood. */
    record Unknown(TableId table, boolean ifNotExists, String reason) implements Ddl {}
}
