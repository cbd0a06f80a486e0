import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;
public class Workload {
  static long seed = 7;
  static int rnd(int n) { seed = seed * 48271 % 2147483647; return (int) (seed % n); }
  public static void main(String[] args) throws Exception {
    long n = 0;
    StringBuilder b = new StringBuilder();
    for (int i = 0; i < 40; i++) {
      b.append("## Changes in version 1." + i + " of the library\n\nThis release has *several* fixes and one new option.\n\n");
      for (int k = 0; k < 5; k++) b.append("- Fixed issue " + rnd(900) + " in the `reader` when the input is empty\n");
      b.append("\n1. Update the dependency\n2. Rebuild the project\n\n```java\nReader r = open();\nr.close();\n```\n\n    make clean\n    make install\n\n---\n\n");
    }
    String text = b.toString();
    Parser parser = Parser.builder().build(); HtmlRenderer html = HtmlRenderer.builder().build();
    for (int i = 0; i < 150; i++) n += html.render(parser.parse(text)).length();
    System.out.println(n);
  }
}
