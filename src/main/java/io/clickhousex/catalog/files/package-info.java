/** The files of an embedded profile: what is there, and how the engine misreads it. */
@NullMarked
package io.clickhousex.catalog.files;

import org.jspecify.annotations.NullMarked;
