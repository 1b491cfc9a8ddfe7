package io.clickhousex.context;

import static java.util.stream.Collectors.toSet;

import io.clickhousex.context.folder.SavedQuery;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** The saved queries of all profiles by name. Profiles share a name if their queries take the same arguments. */
final class QueryCatalogue {
    /** A saved query on one profile. */
    record OfferedQuery(ProfileKnowledge owner, SavedQuery query) {}

    private final Map<String, List<OfferedQuery>> byName = new TreeMap<>();

    /** Of two that collide, the earlier stays. */
    QueryCatalogue(List<OfferedQuery> offered, Set<String> takenNames, Consumer<String> warn) {
        for (OfferedQuery next : offered) {
            String name = next.query().name();
            Optional<String> rival = takenNames.contains(name)
                    ? Optional.of("a tool of this server")
                    : named(name).stream()
                            .filter(earlier -> earlier.owner().equals(next.owner())
                                    || !placeholders(earlier).equals(placeholders(next)))
                            .map(earlier -> earlier.query().source().toString())
                            .findFirst();
            if (rival.isPresent()) {
                warn.accept(next.query()
                        .source()
                        .say("This query is skipped. Its name " + name + " collides with " + rival.get()
                                + ". Rename it."));
            } else {
                byName.computeIfAbsent(name, unused -> new ArrayList<>()).add(next);
            }
        }
    }

    Set<String> names() {
        return byName.keySet();
    }

    List<OfferedQuery> named(String name) {
        return byName.getOrDefault(name, List.of());
    }

    List<SavedQuery> of(ProfileKnowledge owner) {
        return byName.values().stream()
                .flatMap(List::stream)
                .filter(offered -> offered.owner().equals(owner))
                .map(OfferedQuery::query)
                .toList();
    }

    private static Set<String> placeholders(OfferedQuery offered) {
        return offered.query().parameters().stream()
                .map(parameter -> parameter.name() + " " + parameter.typeText())
                .collect(toSet());
    }
}
