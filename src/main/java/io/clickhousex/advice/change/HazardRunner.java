package io.clickhousex.advice.change;

import io.clickhousex.advice.BestEffort;
import io.clickhousex.advice.NoteText;
import io.clickhousex.catalog.CompactText;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.transport.ConnectionFailure;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.change.Change;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** Weighs the changes of one statement for each hazard, and gathers what is found and what could not be measured. */
final class HazardRunner {
    private static final int MAX_CHARS = 8_000;

    private final List<ChangeHazard<?>> hazards;
    private final ChangeProbe probe;
    private final List<ChangeFinding> found = new ArrayList<>();
    private final Map<String, Set<String>> unmeasuredByCause = new LinkedHashMap<>();

    HazardRunner(List<ChangeHazard<?>> hazards, ChangeProbe probe) {
        this.hazards = hazards;
        this.probe = probe;
    }

    boolean findsHarm(Change change) {
        Optional<Boolean> exists = exists(change);
        if (change.verb().equals("CREATE") && exists.orElse(false)) {
            return false;
        }
        if (!change.verb().startsWith("CREATE") && !exists.orElse(true)) {
            if (!change.target().mayBeAbsent()) {
                found.add(ChangeFinding.note("Not measured: "
                        + NoteText.table(change.target().table()) + " does not exist, or is hidden from this login."));
            }
            return false;
        }
        boolean isHarm = false;
        for (ChangeHazard<?> hazard : hazards) {
            isHarm |= hazard.kind().isInstance(change) && findsHarm(change, hazard);
        }
        return isHarm;
    }

    /** The harmful ones first, and what was not measured next. */
    List<String> findings() {
        List<String> all = Stream.of(
                        found.stream().filter(ChangeFinding::isHarm).map(ChangeFinding::text),
                        unmeasuredByCause.entrySet().stream()
                                .map(cause -> "Not measured: " + NoteText.some(List.copyOf(cause.getValue())) + ". "
                                        + cause.getKey() + "."),
                        found.stream().map(ChangeFinding::text))
                .flatMap(texts -> texts)
                .distinct()
                .toList();
        List<String> kept = new ArrayList<>(CompactText.within(all, MAX_CHARS));
        if (kept.size() < all.size()) {
            kept.add("Not listed: " + CompactText.count(all.size() - kept.size(), "more finding") + ".");
        }
        return kept;
    }

    /** A server that is out of reach, or a caller who has gone, ends the call. Any other failure ends one measurement. */
    static UserException measurable(GatewayCall call, UserException failure) {
        if (failure instanceof ConnectionFailure || call.call().cancellation().isCancelled()) {
            throw failure;
        }
        return failure;
    }

    /** With ON CLUSTER, other servers may differ. A catalogue that cannot be read is for each hazard to report. */
    private Optional<Boolean> exists(Change change) {
        return change instanceof Change.DatabaseRemoval
                        || change.target().cluster().isPresent()
                ? Optional.empty()
                : BestEffort.quietly(() -> Optional.of(
                        probe.catalog().table(change.target().table()).isPresent()));
    }

    private <C extends Change> boolean findsHarm(Change any, ChangeHazard<C> hazard) {
        C change = hazard.kind().cast(any);
        List<ChangeFinding> findings = new ArrayList<>();
        Optional<String> fault = Optional.empty();
        try {
            hazard.inspect(change, probe).forEach(findings::add);
        } catch (UserException failure) {
            fault = Optional.of(ChangeFinding.cause(measurable(probe.catalog().call(), failure)));
        } catch (RuntimeException | StackOverflowError bug) {
            LoggerFactory.getLogger(HazardRunner.class).warn("A hazard was left out", bug);
            fault = Optional.of("The check failed");
        }
        fault.ifPresent(cause -> unmeasuredByCause
                .computeIfAbsent(cause, unused -> new LinkedHashSet<>())
                .add(hazard.subject(change)));
        probe.takeUnseen()
                .forEach(what -> findings.add(new ChangeFinding("Not seen: " + what + ".", hazard.couldHarm(change))));
        found.addAll(findings);
        return findings.stream().anyMatch(ChangeFinding::isHarm) || (fault.isPresent() && hazard.couldHarm(change));
    }
}
