package io.clickhousex.testing;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs a parameterized test as the administrator and as each common kind of restricted login. */
@EnumSource(
        value = Login.class,
        names = {
            "ADMIN",
            "READONLY_1",
            "READONLY_2",
            "CONSTRAINED",
            "CONSTRAINED_BREAK",
            "QUERY_CACHE",
            "SELECT_ONLY",
            "READONLY_1_SELECT_ONLY"
        })
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
public @interface CommonLogins {}
