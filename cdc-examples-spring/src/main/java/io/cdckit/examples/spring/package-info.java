/** The embedded runner in Spring Boot. */
@NullMarked
package io.cdckit.examples.spring;

import org.jspecify.annotations.NullMarked;
