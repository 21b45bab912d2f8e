import java.io.FileWriter;
import java.io.IOException;
import java.io.UncheckedIOException;

/** The record of a test run. A class stands in for its file, which the reader looks up. */
final class ReviewReport {
  static void test(String owner, String test, String outcome, String message) {
    String fields = "{\"file\":%s,\"test\":%s,\"outcome\":%s,\"message\":%s}";
    append(String.format(fields, quoted(owner), quoted(test), quoted(outcome), quoted(message)));
  }

  static void end() {
    append("{\"end\":true}");
  }

  static String describe(Throwable error) {
    StringBuilder text = new StringBuilder(error.toString());
    int frames = 0;
    for (StackTraceElement frame : error.getStackTrace()) {
      boolean ours = frame.getClassName().matches("(java|jdk|sun|org\\.junit|org\\.hamcrest)\\..*|Review(Runner|Main)");
      if (!ours && frames++ < 8) text.append("\n  at ").append(frame);
    }
    return error.getCause() == null ? text.toString() : text + "\nCaused by: " + error.getCause();
  }

  private static void append(String line) {
    try (FileWriter report = new FileWriter(".review/report.jsonl", true)) {
      report.write(line + "\n");
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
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
