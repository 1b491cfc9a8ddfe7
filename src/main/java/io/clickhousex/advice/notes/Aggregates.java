package io.clickhousex.advice.notes;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Which aggregate functions see through outdated rows. */
final class Aggregates {
    private static final String SUFFIXES = "(If|OrNull|OrDefault|State|SimpleState)*";
    private static final Pattern SUM = Pattern.compile("(?i)sum(Kahan|WithOverflow)?" + SUFFIXES);
    private static final Pattern MAX = Pattern.compile("(?i)max" + SUFFIXES);
    private static final Pattern ARG_MAX = Pattern.compile("(?i)(argMax|max_by)" + SUFFIXES);

    /** A value that comes twice does not change these. */
    private static final Pattern BLIND_TO_REPEATS = Pattern.compile("(?i)(min|max|any|anyLast|argMin|argMax"
            + "|uniq(Exact|Combined|Combined64|HLL12|Theta|UpTo)?|groupUniqArray|groupBit(And|Or|map)|singleValueOrNull"
            + "|\\w+Distinct)(Array)?" + SUFFIXES);

    private Aggregates() {}

    static boolean sumsBySign(String function, List<Set<Mark>> arguments) {
        return SUM.matcher(function).matches()
                && arguments.get(0).contains(Mark.SIGNED)
                && !any(arguments, 1, Mark.DELETION);
    }

    static boolean isArgMax(String function) {
        return ARG_MAX.matcher(function).matches();
    }

    /** The marks of the function's value over these rows. */
    static Set<Mark> of(String function, List<Set<Mark>> arguments, Rows rows) {
        Set<Mark> marks = EnumSet.noneOf(Mark.class);
        boolean max = MAX.matcher(function).matches();
        int version = max ? 0 : 1;
        boolean picksNewest = (max || isArgMax(function))
                && arguments.get(version).contains(Mark.VERSION)
                && !any(arguments, version + 1, Mark.STALE);
        if (picksNewest && arguments.get(0).contains(Mark.VERSION)) {
            marks.add(Mark.LATEST);
        }
        if (any(arguments, 0, Mark.DELETION)) {
            marks.add(Mark.DELETION);
        }
        boolean blind =
                BLIND_TO_REPEATS.matcher(function).matches() && !any(arguments, 0, Mark.STALE) && !rows.isDeletable();
        boolean sound =
                !rows.repeats() || sumsBySign(function, arguments) || (!rows.isFiltered() && (picksNewest || blind));
        if (!sound || any(arguments, 0, Mark.WRONG)) {
            marks.add(Mark.WRONG);
        }
        return marks;
    }

    private static boolean any(List<Set<Mark>> arguments, int from, Mark mark) {
        return arguments.stream().skip(from).anyMatch(argument -> argument.contains(mark));
    }
}
