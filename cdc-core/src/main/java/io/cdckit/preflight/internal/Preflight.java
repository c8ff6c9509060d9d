package io.cdckit.preflight.internal;

import io.cdckit.connect.ServerIds;
import io.cdckit.connect.SetupException;
import io.cdckit.connect.internal.ChangeSource;
import io.cdckit.connect.internal.Faults;
import io.cdckit.connect.internal.SourceSettings;
import io.cdckit.model.TableId;
import io.cdckit.preflight.PreflightReport;
import io.cdckit.preflight.Problem;
import io.cdckit.time.internal.TimeRule;
import io.cdckit.transform.ChangeTransform;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs every check on one connection. Only {@link StageChecks} needs a query for each table. */
public record Preflight(
        ChangeSource<?, ?> entrance,
        SourceSettings settings,
        List<ChangeTransform> transforms,
        @Nullable TimeRule time)
        implements Serializable {
    private static final Logger LOG = LoggerFactory.getLogger(Preflight.class);

    /** Logs the warnings, or throws all problems if there is an error. */
    public void enforce(JobFacts job) {
        PreflightReport report = run(job);
        if (!report.passed()) {
            throw new SetupException(report.toString());
        }
        report.problems().forEach(problem -> LOG.warn("Preflight {}", problem));
    }

    /** Finds every problem that can be found. */
    public PreflightReport run(JobFacts job) {
        List<Problem> problems = new ArrayList<>();
        List<TableId> tables = List.of();
        checkJob(job, problems);
        Properties patience = new Properties();
        patience.setProperty("socketTimeout", "120000");
        try (Connection connection = settings.database().connect(patience)) {
            Inspection inspection = new Inspection(connection, settings, job, problems);
            tables = inspection.tables;
            if (isSupported(inspection)) {
                TableChecks.run(inspection);
                LogChecks.run(inspection);
                entrance.check(inspection);
                StageChecks.run(inspection, transforms, time);
            }
        } catch (SQLException | SetupException e) {
            Faults.Diagnosis diagnosis = Faults.diagnose(settings.database(), e);
            problems.add(Problem.error("connection", diagnosis.found(), diagnosis.fix()));
        }
        return new PreflightReport(tables, problems);
    }

    private static boolean isSupported(Inspection inspection) {
        String version = inspection.variable("version");
        if (version.contains("MariaDB") || version.startsWith("5.")) {
            inspection.error(
                    "version",
                    "The server is version " + version + ".",
                    "Use MySQL 8.0 or later, or go on at your own risk with skipPreflight().");
            return false;
        }
        return true;
    }

    private void checkJob(JobFacts job, List<Problem> problems) {
        ServerIds ids = settings.serverIds();
        if (ids.size() < job.parallelism()) {
            problems.add(
                    Problem.error(
                            "server-ids",
                            "The range %s has %s id(s) for %s readers."
                                    .formatted(ids, ids.size(), job.parallelism()),
                            "Use %s-%s, or name none to get free ones."
                                    .formatted(ids.first(), ids.first() + job.parallelism() - 1L)));
        }
        if (!job.checkpoints() && settings.start().readsLog()) {
            boolean stalls = job.parallelism() > 1 && settings.start().readsSnapshot();
            problems.add(
                    new Problem(
                            stalls ? Problem.Severity.ERROR : Problem.Severity.WARNING,
                            "checkpoints",
                            stalls
                                    ? "Checkpoints are off, and with several readers the log starts"
                                            + " only after one."
                                    : "Checkpoints are off, so any failure starts the job over.",
                            "Call Checkpoints.enable(env, directory) before read(env)."));
        }
        String directory = job.localCheckpointDirectory();
        if (job.checkpoints() && directory != null && directory.matches("(file:|/).*")) {
            Path path = Path.of(new org.apache.flink.core.fs.Path(directory).getPath());
            try {
                Files.delete(Files.createTempFile(Files.createDirectories(path), "probe", null));
            } catch (IOException e) {
                problems.add(
                        Problem.error(
                                "checkpoint-directory",
                                "The checkpoint directory %s cannot be written: %s."
                                        .formatted(path, e),
                                "Choose another, or let user %s write there."
                                        .formatted(System.getProperty("user.name"))));
            }
        }
    }
}
