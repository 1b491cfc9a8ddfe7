package io.clickhousex.app;

import io.clickhousex.config.Config;
import io.clickhousex.doctor.Doctor;
import io.clickhousex.doctor.DoctorReport;
import io.clickhousex.doctor.JsonReport;
import io.clickhousex.doctor.TextReport;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The {@code doctor} command. */
@Command(name = "doctor", description = "Check each profile's settings, connection and login.")
final class DoctorCommand implements Callable<Integer> {
    private final ProcessContext context;
    private final Supplier<Config> config;

    @Option(names = "--json", description = "Print one JSON object.")
    private boolean json;

    DoctorCommand(ProcessContext context, Supplier<Config> config) {
        this.context = context;
        this.config = config;
    }

    @Override
    public Integer call() {
        DoctorReport report = Doctor.examine(config.get());
        context.printer().println(json ? JsonReport.of(report) : TextReport.of(report));
        return report.isOk() ? 0 : 1;
    }
}
