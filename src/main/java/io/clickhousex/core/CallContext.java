package io.clickhousex.core;

import java.util.function.Consumer;

/**
 * What a call carries besides its arguments.
 *
 * @param progress tells the host what a slow call is doing
 * @param showsApps whether the host has said that it shows the views of MCP Apps
 */
public record CallContext(
        Cancellation cancellation,
        Consumer<String> progress,
        Confirmation confirmation,
        Requester requester,
        ConnectionOverride connection,
        AuditRecord audit,
        MemoryBudget.Lease memory,
        HostLimit hostLimit,
        boolean showsApps) {

    /** The progress of a call whose host asked for none. */
    public static final Consumer<String> UNWATCHED = message -> {};

    /** As a transport begins it, with no way yet to report or to ask. */
    public static CallContext begin(Requester requester, MemoryBudget budget, HostLimit hostLimit) {
        Cancellation cancellation = new Cancellation();
        return new CallContext(
                cancellation,
                UNWATCHED,
                Confirmation.UNAVAILABLE,
                requester,
                ConnectionOverride.NONE,
                new AuditRecord(),
                budget.lease(cancellation),
                hostLimit,
                false);
    }

    /** For a request that shares the heap with no other, and whose host has no limit. */
    public static CallContext of(Requester requester) {
        return begin(requester, MemoryBudget.ofHeap(), HostLimit.NONE);
    }

    /** For work that no host waits on. */
    public static CallContext detached() {
        return of(Requester.LOCAL);
    }

    /** As a handler gets it. Each run has a record of its own. */
    public CallContext with(Consumer<String> reporter, Confirmation asker) {
        return new CallContext(
                cancellation, reporter, asker, requester, connection, new AuditRecord(), memory, hostLimit, showsApps);
    }

    /** Whether anybody hears of its progress. */
    public boolean isWatched() {
        return !progress.equals(UNWATCHED);
    }

    public CallContext withConnection(ConnectionOverride other) {
        return new CallContext(
                cancellation, progress, confirmation, requester, other, audit, memory, hostLimit, showsApps);
    }

    public CallContext showingApps(boolean shows) {
        return new CallContext(
                cancellation, progress, confirmation, requester, connection, audit, memory, hostLimit, shows);
    }
}
