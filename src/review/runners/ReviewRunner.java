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
  public static void main(String[] args) {
    var classes = DiscoverySelectors.selectClasspathRoots(Set.of(Path.of(".review/classes")));
    var request = LauncherDiscoveryRequestBuilder.request().selectors(classes).build();
    LauncherFactory.create().execute(request, new ReviewRunner());
    ReviewReport.end();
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
        record(test, "failed", result.getThrowable().map(ReviewReport::describe).orElse(""));
        break;
      case ABORTED:
        record(test, "skipped", "");
        break;
      default:
        if (test.isTest()) record(test, "passed", "");
    }
  }

  private void record(TestIdentifier test, String outcome, String message) {
    Object source = test.getSource().orElse(null);
    String owner = "";
    if (source instanceof MethodSource) owner = ((MethodSource) source).getClassName();
    if (source instanceof ClassSource) owner = ((ClassSource) source).getClassName();
    ReviewReport.test(owner, test.getDisplayName(), outcome, message);
  }
}
