/** What both entrances run on, and what each must supply. Nothing here is API. */
@NullMarked
package io.cdckit.connect.internal;

import org.jspecify.annotations.NullMarked;
