package io.clickhousex.doctor;

import static java.util.stream.Collectors.joining;
import static org.apache.commons.lang3.StringUtils.rightPad;

import io.clickhousex.context.stale.StaleReport;
import java.util.ArrayList;
import java.util.List;

/** The report for people. */
public final class TextReport {
    private static final int WIDEST_COLUMN = 48;

    private final List<String> lines = new ArrayList<>();

    private TextReport() {}

    public static String of(DoctorReport report) {
        TextReport text = new TextReport();
        report.profiles().forEach(text::add);
        report.signIn().ifPresent(text::add);
        if (report.context().isPresent()) {
            text.add(report.context().get());
        }
        // A description or a server's error could otherwise steer the terminal.
        return text.lines.stream()
                .map(line -> line.replaceAll("\\p{Cc}", " "))
                .collect(joining(System.lineSeparator()))
                .strip();
    }

    private void add(DoctorReport.Checkup checkup) {
        String title = "Profile '" + checkup.name() + "': ";
        List<Protection> protections = List.of();
        lines.add("");
        if (checkup.outcome() instanceof ConnectionOutcome.Connected connected) {
            lines.add(title + "OK, ClickHouse " + connected.version() + ", " + connected.latencyMillis() + " ms");
            connected.warnings().forEach(warning -> lines.add("  Warning: " + warning));
            protections = connected.protections();
            connected.cluster().ifPresent(this::add);
        } else if (checkup.outcome() instanceof ConnectionOutcome.Failed failed) {
            lines.add(title + "FAILED");
            lines.add("  " + failed.error());
        } else if (checkup.outcome() instanceof ConnectionOutcome.Reachable) {
            lines.add(title + "reachable. Each caller brings a login, so none was examined.");
        } else {
            lines.add(title + "not checked, as it has no dsn. Calls must name another profile.");
        }
        table(
                "Settings, and their sources",
                checkup.settings().stream()
                        .map(setting -> List.of(setting.name(), setting.value(), setting.source()))
                        .toList());
        table(
                "Protections, and what enforces them",
                protections.stream()
                        .map(protection ->
                                List.of(protection.name(), protection.by().label(), protection.detail()))
                        .toList());
        table(
                "A least-privilege login (run with clickhouse-client --param_password=...; one GRANT a database)",
                checkup.leastPrivilege().stream().map(List::of).toList());
    }

    private void add(ClusterFindings cluster) {
        lines.add("  Node " + cluster.node() + " answered. server_status covers " + cluster.status());
        table(
                "Clusters, and their nodes",
                cluster.nodes().stream()
                        .map(node -> List.of(node.cluster(), "shard " + node.shard(), node.address(), node.state()))
                        .toList());
        table(
                "Distributed tables, their clusters and their local tables",
                cluster.distributedTables().stream()
                        .map(table -> List.of(table.name(), table.cluster(), table.localTable()))
                        .toList());
        table(
                "Grants that the status of the whole cluster still needs, on every node",
                cluster.grants().stream().map(List::of).toList());
    }

    private void add(SignInCheckup signIn) {
        lines.addAll(List.of("", "Sign-in: " + (signIn.error().isPresent() ? "FAILED" : "OK")));
        signIn.error().ifPresent(error -> error.lines().forEach(line -> lines.add("  " + line)));
        signIn.warnings().forEach(warning -> lines.add("  Warning: " + warning));
        table(
                "Settings",
                signIn.facts().entrySet().stream()
                        .map(fact -> List.of(fact.getKey().replace('_', ' '), fact.getValue()))
                        .toList());
    }

    private void add(StaleReport context) {
        lines.addAll(List.of("", context.faults().isEmpty() ? "Context: OK" : "Context: FAILED"));
        context.remarks().forEach(remark -> lines.add("  " + remark));
        context.faults().forEach(fault -> lines.add("  " + fault));
    }

    private void table(String heading, List<List<String>> rows) {
        if (!rows.isEmpty()) {
            lines.addAll(List.of("", "  " + heading));
        }
        for (List<String> row : rows) {
            StringBuilder line = new StringBuilder("  ");
            for (int column = 0; column < row.size(); column++) {
                line.append("  ").append(rightPad(row.get(column), width(rows, column)));
            }
            lines.add(line.toString().stripTrailing());
        }
    }

    private static int width(List<List<String>> rows, int column) {
        return rows.stream()
                .mapToInt(row -> Math.min(row.get(column).length(), WIDEST_COLUMN))
                .max()
                .orElse(0);
    }
}
