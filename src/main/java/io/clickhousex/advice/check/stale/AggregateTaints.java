package io.clickhousex.advice.check.stale;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Which aggregate functions see through outdated rows. */
final class AggregateTaints {
    private static final String SUFFIXES = "(If|OrNull|OrDefault|State|SimpleState)*";
    private static final Pattern SUM = Pattern.compile("(?i)(sum(Kahan|WithOverflow|Map)?|\\w+Merge)" + SUFFIXES);
    private static final Pattern MAX = Pattern.compile("(?i)max" + SUFFIXES);
    private static final Pattern ARG_MAX = Pattern.compile("(?i)(argMax|max_by)" + SUFFIXES);

    /** A value that comes twice does not change these. */
    private static final Pattern BLIND_TO_REPEATS = Pattern.compile("(?i)(min|max|any|anyLast|argMin|argMax"
            + "|uniq(Exact|Combined|Combined64|HLL12|Theta|UpTo)?|groupUniqArray|groupBit(And|Or|map)|singleValueOrNull"
            + "|\\w+Distinct)(Array)?" + SUFFIXES);

    private AggregateTaints() {}

    static boolean sumsBySign(String function, List<Set<ValueTaint>> arguments, StaleRowState rows) {
        return SUM.matcher(function).matches()
                && arguments.get(0).contains(ValueTaint.SIGNED)
                && !any(arguments, 1, rows.isDeletable() ? ValueTaint.DELETION : ValueTaint.STALE);
    }

    static boolean isArgMax(String function) {
        return ARG_MAX.matcher(function).matches();
    }

    /** The taints of the function's value over these rows. */
    static Set<ValueTaint> of(String function, List<Set<ValueTaint>> arguments, StaleRowState rows) {
        Set<ValueTaint> taints = EnumSet.noneOf(ValueTaint.class);
        boolean max = MAX.matcher(function).matches();
        int version = max ? 0 : 1;
        boolean picksNewest = (max || isArgMax(function))
                && arguments.get(version).contains(ValueTaint.VERSION)
                && !any(arguments, version + 1, ValueTaint.STALE);
        if (picksNewest && arguments.get(0).contains(ValueTaint.VERSION)) {
            taints.add(ValueTaint.LATEST);
        }
        if (any(arguments, 0, ValueTaint.DELETION)) {
            taints.add(ValueTaint.DELETION);
        }
        boolean blind = BLIND_TO_REPEATS.matcher(function).matches()
                && !any(arguments, 0, ValueTaint.STALE)
                && !rows.isDeletable();
        boolean sound = !rows.repeats()
                || sumsBySign(function, arguments, rows)
                || (!rows.isFiltered() && (picksNewest || blind));
        if (!sound || any(arguments, 0, ValueTaint.WRONG)) {
            taints.add(ValueTaint.WRONG);
        }
        return taints;
    }

    private static boolean any(List<Set<ValueTaint>> arguments, int from, ValueTaint mark) {
        return arguments.stream().skip(from).anyMatch(argument -> argument.contains(mark));
    }
}
