package io.sealgrid.proofs;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a type, with the types nested in it, as meant for applications.
 *
 * <p>Other public types serve sealgrid's own modules. They keep working once released, unless they lie in a package
 * under {@code internal}: nothing there is promised, and any release may change or remove it.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.TYPE)
public @interface Api {}
