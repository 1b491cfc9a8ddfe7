package io.clickhousex.advice.tuning;

import io.clickhousex.clickhouse.GatewayCall;
import java.util.function.Consumer;

/** Finds and measures one kind of change. */
interface TuningAdviser {
    /** What is left unmeasured if it fails, such as {@code skip indexes}. */
    String subject();

    /** How much it may take of the time that is left when its turn comes. */
    default double shareOfTime() {
        return 0.5;
    }

    /** Hands over each change as soon as it is measured, since time may run out before the next. */
    void advise(GatewayCall call, TableWorkload workload, Consumer<TuningProposal> proposals);
}
