package io.clickhousex.installed;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Repeats a test for the archive, the bundle and the npm packages. */
@ParameterizedTest
@EnumSource(
        value = InstalledForm.class,
        names = {"ARCHIVE", "BUNDLE", "NPM"})
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@interface UsualForms {}
