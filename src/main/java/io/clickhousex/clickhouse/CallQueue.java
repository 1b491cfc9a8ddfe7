package io.clickhousex.clickhouse;

import io.clickhousex.core.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Lets a fixed number of calls run at once, and the rest in the order of their arrival. */
final class CallQueue {
    private final int width;

    /** The first {@code width} of these are running. */
    private final List<Place> places = new ArrayList<>();

    CallQueue(int width) {
        this.width = width;
    }

    final class Place {
        private final Deadline deadline;
        private final CompletableFuture<Boolean> turn = new CompletableFuture<>();

        private Place(Deadline deadline) {
            this.deadline = deadline;
        }

        void leave() {
            remove(this);
        }
    }

    /** Returns when it is the call's turn. */
    Place enter(Deadline deadline) {
        Place place = new Place(deadline);
        add(place);
        if (!deadline.awaitDone(place.turn)) {
            place.leave();
            throw new Failure(
                    deadline.cause() + " It was still queued behind max_concurrent_queries, and did not run.");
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
        if (places.size() <= width) {
            place.turn.complete(true);
        }
    }

    private synchronized void remove(Place place) {
        places.remove(place);
        if (places.size() >= width) {
            places.get(width - 1).turn.complete(true);
        }
    }
}
