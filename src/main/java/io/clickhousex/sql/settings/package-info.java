/** The settings that a read may give for itself, and their values. */
@NullMarked
package io.clickhousex.sql.settings;

import org.jspecify.annotations.NullMarked;
