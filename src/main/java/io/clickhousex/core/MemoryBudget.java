package io.clickhousex.core;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;

/** The heap that large replies and rows share. Calls get their part of it in order of arrival. */
public final class MemoryBudget {
    /** What the rest of the server needs meanwhile. */
    private static final long HEAP_RESERVE = 24L << 20;

    private static final long TICK_MILLIS = 25;

    private final long capacity;
    private final Duration patience;
    private final Deque<Lease> waiting = new ArrayDeque<>();
    private long taken;
    private long returns;

    MemoryBudget(long capacity, Duration patience) {
        this.capacity = capacity;
        this.patience = patience;
    }

    public static MemoryBudget ofHeap() {
        long heap = Runtime.getRuntime().maxMemory();
        return new MemoryBudget(Math.max(heap - HEAP_RESERVE, heap / 4) / 4 * 3, Duration.ofSeconds(20));
    }

    public Lease lease(Cancellation cancellation) {
        return new Lease(cancellation);
    }

    /** One call's part, at first nothing. Its transport releases it once the reply has been written. */
    public final class Lease {
        private final Cancellation cancellation;
        private volatile long held;

        private Lease(Cancellation cancellation) {
            this.cancellation = cancellation;
        }

        public long capacity() {
            return capacity;
        }

        /** Waits for that much, or for the whole budget if that is less. Throws a {@link UserException} if it stays taken. */
        public void holdAtLeast(long bytes) {
            long wanted = Math.min(bytes, capacity);
            if (wanted > held) {
                grow(this, wanted);
            }
        }

        public void release() {
            if (held > 0) {
                giveBack(this);
            }
        }
    }

    private synchronized void grow(Lease lease, long wanted) {
        // Two holders that waited for each other's part would both stall.
        if (lease.held == 0) {
            awaitTurn(lease, wanted);
        }
        if (taken - lease.held + wanted > capacity) {
            throw busy();
        }
        taken += wanted - lease.held;
        lease.held = wanted;
    }

    private synchronized void awaitTurn(Lease lease, long wanted) {
        long end = System.nanoTime() + patience.toNanos();
        long returnsSeen = returns;
        waiting.add(lease);
        try {
            while (!lease.equals(waiting.peek()) || taken + wanted > capacity) {
                if (lease.cancellation.isCancelled()) {
                    throw new UserException("The call was cancelled.");
                }
                if (returns != returnsSeen) {
                    // The queue moves, so it is only long. Patience is for one that a stalled reader blocks.
                    returnsSeen = returns;
                    end = System.nanoTime() + patience.toNanos();
                } else if (System.nanoTime() - end > 0) {
                    throw busy();
                }
                wait(TICK_MILLIS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw busy();
        } finally {
            waiting.remove(lease);
            notifyAll();
        }
    }

    private synchronized void giveBack(Lease lease) {
        returns++;
        taken -= lease.held;
        lease.held = 0;
        notifyAll();
    }

    private static UserException busy() {
        return new UserException("Other large results fill this server's memory. Try again shortly, or select less.");
    }
}
