/** Checks each profile: its settings, its connection, and what its login enforces. */
@NullMarked
package io.clickhousex.doctor;

import org.jspecify.annotations.NullMarked;
