package io.clickhousex.advice.check;

import io.clickhousex.advice.BestEffort;
import io.clickhousex.advice.NoteText;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs checks in their order, and ranks and caps their notes. It never fails a call, but names what it could not finish. */
public final class CheckRunner {
    private static final int MAX_WARNINGS = 3;

    private CheckRunner() {}

    public static List<String> notes(List<Check> checks, CheckedQuery query) {
        List<String> unfinished = new ArrayList<>();
        for (Check check : checks) {
            boolean finished =
                    BestEffort.quietly(() -> Optional.of(run(check, query))).isPresent();
            if (!finished && !check.subject().isEmpty()) {
                unfinished.add(check.subject());
            }
        }
        Optional<String> gap = query.catalogFault()
                .map(fault -> "The result could not be checked in full."
                        + (query.call().profile().allowsFreeSql() ? " " + NoteText.brief(fault, 200) : ""))
                .or(() -> unfinished.isEmpty()
                        ? Optional.empty()
                        : Optional.of(
                                "Not checked for " + NoteText.some(unfinished) + ": the query could not be analysed."));
        gap.map(Note::possible).ifPresent(query.notes()::add);
        Map<Boolean, List<String>> byKind = query.notes().stream()
                .distinct()
                .sorted(Comparator.comparing(Note::severity))
                .collect(Collectors.partitioningBy(
                        note -> note.severity() == Note.Severity.READING_AID,
                        Collectors.mapping(Note::text, Collectors.toList())));
        return Stream.concat(
                        byKind.getOrDefault(false, List.of()).stream().limit(MAX_WARNINGS),
                        byKind.getOrDefault(true, List.of()).stream())
                .toList();
    }

    private static boolean run(Check check, CheckedQuery query) {
        if ((check.quotesNoData() || query.call().profile().allowsFreeSql()) && check.suspects(query)) {
            query.beginCheck(check);
            check.inspect(query).distinct().limit(check.maxNotes()).forEach(query::add);
        }
        return true;
    }
}
