/** A sample database on the embedded engine, and a short walk through the server on it. */
@NullMarked
package io.clickhousex.demo;

import org.jspecify.annotations.NullMarked;
