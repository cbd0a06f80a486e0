import com.eclipsesource.json.*;
public class Workload {
  static long seed = 7;
  static int rnd(int n) { seed = seed * 48271 % 2147483647; return (int) (seed % n); }
  public static void main(String[] args) throws Exception {
    long n = 0;
    String[] fields = "id created updated owner region status clicks views likes shares orders returns revenue cost margin stock weight width height depth rating votes rank score".split(" ");
    StringBuilder b = new StringBuilder("[");
    for (int i = 0; i < 300; i++) { b.append(i > 0 ? ",{" : "{"); for (int k = 0; k < fields.length; k++) b.append(k > 0 ? "," : "").append('"' + fields[k] + "\":" + rnd(1000)); b.append('}'); }
    String text = b.append(']').toString();
    for (int load = 0; load < 40; load++) {
      JsonArray rows = JsonValue.readFrom(text).asArray();
      for (int query = 0; query < 500; query++) {
        String filter = fields[rnd(fields.length)], total = fields[rnd(fields.length)];
        for (int i = 0; i < rows.size(); i++) { JsonObject row = rows.get(i).asObject(); if (row.get(filter).asInt() > 300) n += row.get(total).asInt(); }
      }
    }
    System.out.println(n);
  }
}
