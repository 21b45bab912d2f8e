import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ModifiersTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import javax.lang.model.element.Modifier;
import javax.tools.ToolProvider;

/**
 * Outlines Java files, and then compiles them. Usage: Outline JAVAC_ARGUMENT...
 *
 * <p>It writes tab-separated lines about each file, which is named by its place among the arguments:
 * "undocumented FILE LINE NAME", "body FILE OFFSET RETURN_TYPE", "check FILE" for a method that asserts,
 * "throws FILE" for one that can fail otherwise, and "main FILE CLASS LINE", with the line of its last statement.
 */
final class Outline extends TreePathScanner<Void, Void> {
  private Trees trees;
  private PrintWriter out;
  private CompilationUnitTree unit;
  private int file;

  public static void main(String[] args) throws Exception {
    var compiler = ToolProvider.getSystemJavaCompiler();
    var files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
    var paths = Arrays.stream(args).filter(arg -> arg.startsWith("./") && arg.endsWith(".java")).toArray(String[]::new);
    var task = (JavacTask) compiler.getTask(null, files, fault -> {}, null, null, files.getJavaFileObjects(paths));
    Outline outline = new Outline();
    outline.trees = Trees.instance(task);
    try (PrintWriter out = new PrintWriter(".review/outline.tsv", StandardCharsets.UTF_8)) {
      outline.out = out;
      for (CompilationUnitTree unit : task.parse()) {
        outline.unit = unit;
        outline.scan(unit, null);
        outline.file++;
      }
    }
    System.exit(compiler.run(null, null, null, args));
  }

  @Override
  public Void visitClass(ClassTree type, Void unused) {
    boolean holdsTests =
        type.getMembers().stream()
            .anyMatch(member -> member instanceof MethodTree && marked(((MethodTree) member).getModifiers(), ".*Test"));
    if (holdsTests) return null;
    if (type.getSimpleName().length() > 0) requireComment(type, type.getModifiers(), type.getSimpleName());
    return super.visitClass(type, unused);
  }

  @Override
  public Void visitMethod(MethodTree method, Void unused) {
    if (method.getReturnType() == null) return null;
    String name = method.getName().toString();
    String code = String.valueOf(method.getBody()).replaceAll("\"(?:\\\\.|[^\"\\\\])*+\"", "");
    boolean asserts = code.matches("(?s).*(\\bassert |new AssertionError).*");
    // Only a method's name tells a test from a precondition.
    boolean checks = asserts && name.matches("(test|check|verify|assert|expect|fail|run).*|main");
    String signature = name + "(" + method.getParameters();
    checks |= code.contains("throw ") && signature.matches("(test|assert|expect).*|(check|verify)\\(.*boolean.*");
    if (checks) out.println("check\t" + file);
    if (code.matches("(?s).*(\\bthrow |System\\.exit\\((?!0\\))).*")) out.println("throws\t" + file);
    if (name.equals("main") && method.getBody() != null) noteMain(method);
    if (checks || name.equals("main")) return null;
    if (!marked(method.getModifiers(), "Override")) requireComment(method, method.getModifiers(), method.getName());
    if (method.getBody() != null) out.println("body\t" + file + "\t" + start(method.getBody()) + "\t" + method.getReturnType());
    return null;
  }

  private void noteMain(MethodTree main) {
    var statements = main.getBody().getStatements();
    if (statements.isEmpty() || !(getCurrentPath().getParentPath().getParentPath().getLeaf() instanceof CompilationUnitTree)) return;
    var owner = (ClassTree) getCurrentPath().getParentPath().getLeaf();
    String prefix = unit.getPackageName() == null ? "" : unit.getPackageName() + ".";
    long last = unit.getLineMap().getLineNumber(start(statements.get(statements.size() - 1)));
    out.println("main\t" + file + "\t" + prefix + owner.getSimpleName() + "\t" + last);
  }

  private void requireComment(Tree tree, ModifiersTree modifiers, CharSequence name) {
    String comment = trees.getDocComment(getCurrentPath());
    if (modifiers.getFlags().contains(Modifier.PRIVATE) || (comment != null && !comment.isBlank())) return;
    out.println("undocumented\t" + file + "\t" + unit.getLineMap().getLineNumber(start(tree)) + "\t" + name);
  }

  private long start(Tree tree) {
    return trees.getSourcePositions().getStartPosition(unit, tree);
  }

  private static boolean marked(ModifiersTree modifiers, String name) {
    return modifiers.getAnnotations().stream().anyMatch(mark -> mark.getAnnotationType().toString().matches(name));
  }
}
