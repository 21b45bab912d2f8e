import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/** Runs a class's main as one test. Usage: ReviewMain CLASS LINE_OF_ITS_LAST_STATEMENT */
final class ReviewMain {
  public static void main(String[] args) throws Exception {
    Thread runner = Thread.currentThread();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> {
      if (exitsLast(runner.getStackTrace(), args[0], Integer.parseInt(args[1]))) finish(args[0]);
    }));
    try {
      Method main = Class.forName(args[0]).getDeclaredMethod("main", String[].class);
      main.setAccessible(true);
      main.invoke(null, (Object) new String[0]);
      finish(args[0]);
    } catch (InvocationTargetException error) {
      ReviewReport.test(args[0], "main", "failed", ReviewReport.describe(error.getCause()));
    }
    System.exit(0);
  }

  /** A main may report by its exit code, if that is the last thing that it does. */
  private static boolean exitsLast(StackTraceElement[] frames, String owner, int lastLine) {
    for (StackTraceElement frame : frames) {
      if (frame.getClassName().startsWith("java.")) continue;
      return frame.getClassName().equals(owner) && frame.getMethodName().equals("main") && frame.getLineNumber() >= lastLine;
    }
    return false;
  }

  private static void finish(String owner) {
    ReviewReport.test(owner, "main", "passed", "");
    ReviewReport.end();
  }
}
