/** Makes reads on other profiles into temporary tables of one statement. {@link CallInputs} is the way in. */
@NullMarked
package io.clickhousex.query.inputs;

import org.jspecify.annotations.NullMarked;
