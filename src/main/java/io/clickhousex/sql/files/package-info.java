/** Confines an embedded profile's reads to the files and hosts that its DSN allows. */
@NullMarked
package io.clickhousex.sql.files;

import org.jspecify.annotations.NullMarked;
