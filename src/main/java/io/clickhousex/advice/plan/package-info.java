/** What a plan says of a query's cost: findings, hypothetical indexes and the scan budget. */
@NullMarked
package io.clickhousex.advice.plan;

import org.jspecify.annotations.NullMarked;
