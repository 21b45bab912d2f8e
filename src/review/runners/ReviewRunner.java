import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Set;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs every JUnit test among the compiled classes, and records each result and then the end of the run. */
final class ReviewRunner implements TestExecutionListener {
  private final PrintWriter report;

  private ReviewRunner(PrintWriter report) {
    this.report = report;
  }

  public static void main(String[] args) throws Exception {
    try (PrintWriter report = new PrintWriter(".review/report.jsonl")) {
      var classes = DiscoverySelectors.selectClasspathRoots(Set.of(Path.of(".review/classes")));
      var request = LauncherDiscoveryRequestBuilder.request().selectors(classes).build();
      LauncherFactory.create().execute(request, new ReviewRunner(report));
      report.println("{\"end\":true}");
    }
    System.exit(0);
  }

  @Override
  public void executionSkipped(TestIdentifier test, String reason) {
    record(test, "skipped", "");
  }

  @Override
  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    switch (result.getStatus()) {
      case FAILED:
        record(test, "failed", result.getThrowable().map(ReviewRunner::describe).orElse(""));
        break;
      case ABORTED:
        record(test, "skipped", "");
        break;
      default:
        if (test.isTest()) record(test, "passed", "");
    }
  }

  private static String describe(Throwable error) {
    StringBuilder text = new StringBuilder(error.toString());
    int frames = 0;
    for (StackTraceElement frame : error.getStackTrace()) {
      boolean ours = frame.getClassName().matches("(java|jdk|sun|org\\.junit|org\\.hamcrest)\\..*|ReviewRunner");
      if (!ours && frames++ < 8) text.append("\n  at ").append(frame);
    }
    return error.getCause() == null ? text.toString() : text + "\nCaused by: " + error.getCause();
  }

  /** The class stands in for the file, which the caller looks up. */
  private void record(TestIdentifier test, String outcome, String message) {
    Object source = test.getSource().orElse(null);
    String owner = "";
    if (source instanceof MethodSource) owner = ((MethodSource) source).getClassName();
    if (source instanceof ClassSource) owner = ((ClassSource) source).getClassName();
    report.printf(
        "{\"file\":%s,\"test\":%s,\"outcome\":%s,\"message\":%s}%n",
        quoted(owner), quoted(test.getDisplayName()), quoted(outcome), quoted(message));
    report.flush();
  }

  private static String quoted(String text) {
    StringBuilder json = new StringBuilder("\"");
    for (char unit : text.toCharArray()) {
      if (unit < ' ' || unit > '~' || unit == '"' || unit == '\\') json.append(String.format("\\u%04x", (int) unit));
      else json.append(unit);
    }
    return json.append('"').toString();
  }
}
