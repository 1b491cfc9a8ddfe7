package io.clickhousex.core;

import java.util.function.Consumer;

/**
 * What a call carries besides its arguments.
 *
 * @param progress tells the host what a slow call is doing
 */
public record CallContext(
        Cancellation cancellation,
        Consumer<String> progress,
        Confirmation confirmation,
        Requester requester,
        ConnectionOverride connection,
        AuditRecord audit,
        MemoryBudget.Lease memory,
        HostLimit hostLimit) {

    public CallContext(
            Cancellation cancellation, Consumer<String> progress, Confirmation confirmation, Requester requester) {
        this(
                cancellation,
                progress,
                confirmation,
                requester,
                ConnectionOverride.NONE,
                new AuditRecord(),
                MemoryBudget.unshared(),
                HostLimit.NONE);
    }

    /** For a request that cannot be cancelled, and has no way to report or to ask. */
    public CallContext(Requester requester) {
        this(new Cancellation(), message -> {}, Confirmation.UNAVAILABLE, requester);
    }

    public CallContext(Cancellation cancellation, Consumer<String> progress) {
        this(cancellation, progress, Confirmation.UNAVAILABLE, Requester.LOCAL);
    }

    /** For work that no host waits on. */
    public static CallContext detached() {
        return new CallContext(Requester.LOCAL);
    }

    public CallContext withConnection(ConnectionOverride other) {
        return new CallContext(cancellation, progress, confirmation, requester, other, audit, memory, hostLimit);
    }
}
