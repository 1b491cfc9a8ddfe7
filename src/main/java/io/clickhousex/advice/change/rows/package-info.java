/** The hazards of changes that remove or overwrite stored rows. */
@NullMarked
package io.clickhousex.advice.change.rows;

import org.jspecify.annotations.NullMarked;
