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
import javax.lang.model.element.Modifier;
import javax.tools.ToolProvider;

/**
 * Parses Java files, and writes tab-separated lines about each, which is named by its place among the arguments:
 * "undocumented FILE LINE NAME" and "body FILE OFFSET RETURN_TYPE".
 */
final class Outline extends TreePathScanner<Void, Void> {
  private Trees trees;
  private PrintWriter out;
  private CompilationUnitTree unit;
  private int file;

  public static void main(String[] args) throws Exception {
    var compiler = ToolProvider.getSystemJavaCompiler();
    var files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
    var task = (JavacTask) compiler.getTask(null, files, null, null, null, files.getJavaFileObjects(args));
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
    if (!marked(method.getModifiers(), "Override")) requireComment(method, method.getModifiers(), method.getName());
    if (method.getBody() != null) out.println("body\t" + file + "\t" + start(method.getBody()) + "\t" + method.getReturnType());
    return null;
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
