/** The model's stored form and Flink serializers. Nothing here is API. */
@NullMarked
package io.cdckit.model.internal;

import org.jspecify.annotations.NullMarked;
