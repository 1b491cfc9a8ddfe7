package io.clickhousex.clickhouse;

import io.clickhousex.clickhouse.transport.Deadline;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.UserException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Lets a fixed number of calls run at once. A caller with a name takes at most half of them, and a free turn goes to
 * the earliest call of whoever has fewest running, so that nobody starves the others.
 */
final class CallQueue {
    private final int width;
    private final List<Place> places = new ArrayList<>();

    CallQueue(int width) {
        this.width = width;
    }

    final class Place {
        private final Deadline deadline;
        private final Optional<?> owner;
        private final CompletableFuture<Boolean> turn = new CompletableFuture<>();

        private Place(Deadline deadline, Optional<?> owner) {
            this.owner = owner;
            this.deadline = deadline;
        }

        void leave() {
            remove(this);
        }
    }

    /** Returns when it is the call's turn. */
    Place enter(Deadline deadline, Optional<?> owner) {
        Place place = new Place(deadline, owner);
        add(place);
        if (!deadline.awaitDone(place.turn)) {
            place.leave();
            String cause = deadline.cause();
            throw new UserException(words -> cause + " It was still queued behind "
                    + words.setting(ProfileSettings.MAX_CONCURRENT_QUERIES.key()) + ", and did not run.");
        }
        return place;
    }

    synchronized void cancelAll() {
        places.forEach(place -> place.deadline.cancellation().cancel());
    }

    void awaitEmpty(Deadline deadline) {
        deadline.await((step, unit) -> {
            if (!isEmpty()) {
                unit.sleep(step);
            }
            return isEmpty();
        });
    }

    private synchronized boolean isEmpty() {
        return places.isEmpty();
    }

    private synchronized void add(Place place) {
        places.add(place);
        admitNext();
    }

    private synchronized void remove(Place place) {
        places.remove(place);
        admitNext();
    }

    /** One arrival or departure makes room for one call at most. */
    private void admitNext() {
        Map<Optional<?>, Integer> running = new HashMap<>();
        List<Place> waiting = new ArrayList<>();
        for (Place place : places) {
            if (place.turn.isDone()) {
                running.merge(place.owner, 1, Integer::sum);
            } else {
                waiting.add(place);
            }
        }
        if (places.size() - waiting.size() < width) {
            waiting.removeIf(place -> place.owner.isPresent() && running.getOrDefault(place.owner, 0) * 2 >= width);
            if (!waiting.isEmpty()) {
                Collections.min(waiting, Comparator.comparingInt(place -> running.getOrDefault(place.owner, 0)))
                        .turn
                        .complete(true);
            }
        }
    }
}
