/** Classes that Debezium loads by name, and what they share with the deserializer. Not API. */
@NullMarked
package io.cdckit.deserializers.internal;

import org.jspecify.annotations.NullMarked;
