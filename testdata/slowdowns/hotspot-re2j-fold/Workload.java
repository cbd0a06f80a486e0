import com.google.re2j.*;
public class Workload {
  static long seed = 7;
  static int rnd(int n) { seed = seed * 48271 % 2147483647; return (int) (seed % n); }
  public static void main(String[] args) throws Exception {
    long n = 0;
    String[] words = "the request from client was served in time with status ok after Timeout cache lookup worker queue user session".split(" ");
    String[] lines = new String[500];
    for (int i = 0; i < lines.length; i++) { StringBuilder b = new StringBuilder(); for (int k = 0; k < 12; k++) b.append(words[rnd(words.length)]).append(' '); lines[i] = b.toString(); }
    Pattern alert = Pattern.compile("error|warning|fatal|timeout|refused|denied|panic|killed|segfault|abort|broken|corrupt|invalid|lost|missing|overflow|unreachable|halted", Pattern.CASE_INSENSITIVE);
    for (int round = 0; round < 55; round++) for (String line : lines) { Matcher m = alert.matcher(line); while (m.find()) n += m.start(); }
    System.out.println(n);
  }
}
