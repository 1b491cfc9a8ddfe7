/** The hazards in the design of a new table or a new materialised view. */
@NullMarked
package io.clickhousex.advice.change.design;

import org.jspecify.annotations.NullMarked;
