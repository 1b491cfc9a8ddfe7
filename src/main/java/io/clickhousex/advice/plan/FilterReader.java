package io.clickhousex.advice.plan;

import static io.clickhousex.advice.plan.ColumnFilter.Shape.BROAD;
import static io.clickhousex.advice.plan.ColumnFilter.Shape.COMPUTED;
import static io.clickhousex.advice.plan.ColumnFilter.Shape.LOOKUP;
import static io.clickhousex.advice.plan.ColumnFilter.Shape.SEEK;
import static io.clickhousex.advice.plan.ColumnFilter.Shape.SUBSTRING;
import static io.clickhousex.advice.plan.ColumnFilter.Shape.WORD;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Splits a plan's filter into its conditions, and traces each back to the column that it tests. */
final class FilterReader {
    private static final Pattern TABLE_ALIAS = Pattern.compile("^__table\\d+\\.");
    private static final Pattern SUBCOLUMN = Pattern.compile("\\.(null|size\\d*|keys|values|key_.*)$");
    private static final Pattern NEGATION = Pattern.compile("not([A-Z].*)?|isNotNull|globalNot.*|length");
    private static final Pattern WORD_SEARCH = Pattern.compile("has(Any|All)?Token.*");
    private static final Pattern TEXT_SEARCH =
            Pattern.compile("i?like|match|endsWith.*|(position|multi(Search|Match)).*");
    private static final Pattern COMPARISON =
            Pattern.compile("equals|in|globalIn|(less|greater)(OrEquals)?|startsWith|like|empty|isNull");
    private static final Pattern KEEPS_ORDER =
            Pattern.compile("_?CAST|to(Date.*|StartOf.*|YYYYMM.*|Year|Monday|UnixTimestamp|Nullable)");
    private static final Pattern PREFIX_PATTERN = Pattern.compile("'[^%_]+%?'_String");
    private static final Pattern SENTENCE = Pattern.compile("(?s)'(.{60,}|(\\S+ ){3}.*)'_String");

    /** A node of the filter. Its function is empty for a column and for a constant. */
    private record Term(String function, String name, String type, List<Term> arguments, List<Term> inputs) {
        List<Term> variable() {
            return arguments.stream()
                    .filter(argument -> !argument.inputs.isEmpty())
                    .toList();
        }

        boolean hasConstant(Pattern pattern) {
            return arguments.stream()
                    .anyMatch(argument -> pattern.matcher(argument.name).matches());
        }

        boolean calls(Pattern pattern) {
            return pattern.matcher(function).matches();
        }
    }

    private FilterReader() {}

    /** The actions form a small program over numbered slots, which it reuses. */
    static List<ColumnFilter> read(JsonNode expression, String filterName) {
        Map<Integer, Term> slots = new HashMap<>();
        for (JsonNode action : expression.path("Actions")) {
            Term term = term(action, slots);
            if (action.path("Result Name").asText().equals(filterName)) {
                return conditions(term);
            }
            slots.put(action.path("Result").asInt(), term);
        }
        return List.of();
    }

    /** The column as its table names it. */
    static String plain(String name) {
        return SUBCOLUMN
                .matcher(TABLE_ALIAS.matcher(name).replaceFirst("").replace("`", ""))
                .replaceFirst("");
    }

    private static Term term(JsonNode action, Map<Integer, Term> slots) {
        String kind = action.path("Node Type").asText();
        String name = action.path("Result Name").asText();
        String type = action.path("Result Type").asText();
        if (kind.equals("INPUT")) {
            return new Term(
                    "",
                    name,
                    type,
                    List.of(),
                    List.of(new Term("", name.replace("`", ""), type, List.of(), List.of())));
        }
        List<Term> arguments = action.path("Arguments")
                .valueStream()
                .flatMap(slot -> Stream.ofNullable(slots.get(slot.asInt())))
                .toList();
        if (kind.equals("ALIAS") && arguments.size() == 1) {
            return arguments.get(0);
        }
        String function = action.path("Function").asText();
        // Joins and top-N sorts push filters of their own into a read, and a correlated subquery leaves x = x there.
        boolean isAddedByEngine = function.startsWith("__")
                || (function.matches("equals|isNotDistinctFrom")
                        && arguments.size() == 2
                        && arguments.get(0).name.equals(arguments.get(1).name));
        return new Term(
                function,
                name,
                type,
                arguments,
                isAddedByEngine
                        ? List.of()
                        : arguments.stream()
                                .flatMap(argument -> argument.inputs.stream())
                                .distinct()
                                .toList());
    }

    private static List<ColumnFilter> conditions(Term term) {
        if (!term.function.matches("and|or|_CAST")) {
            return term.inputs.stream().map(input -> condition(term, input)).toList();
        }
        List<List<ColumnFilter>> branches =
                term.variable().stream().map(FilterReader::conditions).toList();
        List<ColumnFilter> parts = branches.stream().flatMap(List::stream).toList();
        if (!term.function.equals("or")) {
            return parts;
        }
        boolean anyBroad = branches.stream().anyMatch(branch -> branch.stream().noneMatch(ColumnFilter::isIndexable));
        boolean oneColumn = parts.stream().map(ColumnFilter::column).distinct().count() == 1;
        return parts.stream()
                .map(part -> anyBroad || !oneColumn
                        ? new ColumnFilter(part.column(), anyBroad ? BROAD : COMPUTED, part.column())
                        : part)
                .toList();
    }

    private static ColumnFilter condition(Term whole, Term input) {
        String column = plain(input.name);
        List<Term> calls = new ArrayList<>();
        for (Term call = whole; !call.function.isEmpty(); call = call.variable().get(0)) {
            boolean isNonZeroTest =
                    call.function.equals("notEquals") && call.variable().get(0).calls(TEXT_SEARCH);
            if (call.calls(NEGATION) && !isNonZeroTest) {
                return new ColumnFilter(column, BROAD, column);
            } else if (call.variable().size() > 1) {
                return new ColumnFilter(column, call.calls(COMPARISON) ? BROAD : COMPUTED, column);
            }
            calls.add(call);
        }
        String part = SUBCOLUMN
                .matcher(input.name)
                .results()
                .map(MatchResult::group)
                .findFirst()
                .orElse("");
        if (part.matches("\\.(null|size\\d*)") || (calls.isEmpty() && part.isEmpty())) {
            return new ColumnFilter(column, BROAD, column);
        } else if (!part.isEmpty() || input.type.startsWith("Map(")) {
            boolean byKey = part.equals(".keys")
                    || calls.stream().anyMatch(call -> call.function.matches("mapContains(Key)?|mapKeys|has"));
            return new ColumnFilter(
                    column, LOOKUP, (byKey && !part.equals(".values") ? "mapKeys(" : "mapValues(") + column + ")");
        } else if (input.type.startsWith("Array(")) {
            return new ColumnFilter(column, whole.function.matches("has(Any|All)?") ? LOOKUP : COMPUTED, column);
        }
        return onScalar(column, calls, input.type);
    }

    /** Takes the calls around the column, outermost first. */
    private static ColumnFilter onScalar(String column, List<Term> calls, String type) {
        Term outer = calls.get(0);
        boolean isDirect = outer.calls(COMPARISON)
                && (!outer.function.equals("like") || outer.hasConstant(PREFIX_PATTERN))
                && calls.stream().skip(1).allMatch(call -> call.calls(KEEPS_ORDER))
                && !type.matches("(Dynamic|JSON|Variant|Tuple).*");
        if (isDirect) {
            return new ColumnFilter(
                    column, outer.hasConstant(SENTENCE) && outer.function.equals("equals") ? LOOKUP : SEEK, column);
        }
        boolean folds = calls.stream().anyMatch(call -> call.function.matches("ilike|lower|.*CaseInsensitive.*"));
        String subject = folds ? "lower(" + column + ")" : column;
        if (calls.stream().anyMatch(call -> call.calls(WORD_SEARCH))) {
            return new ColumnFilter(column, WORD, subject);
        }
        boolean searches = type.contains("String") && calls.stream().anyMatch(call -> call.calls(TEXT_SEARCH));
        return new ColumnFilter(column, searches ? SUBSTRING : COMPUTED, subject);
    }
}
