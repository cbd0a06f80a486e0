import com.eclipsesource.json.*;
public class Workload {
  static long seed = 7;
  static int rnd(int n) { seed = seed * 48271 % 2147483647; return (int) (seed % n); }
  public static void main(String[] args) throws Exception {
    long n = 0;
    for (int i = 0; i < 4000; i++) {
      JsonArray items = new JsonArray();
      for (int k = 0; k < 60; k++) items.add(new JsonObject().add("id", rnd(9999)).add("name", "item \"" + k + "\"").add("stocked", k % 3 == 0).add("tags", new JsonArray().add("a").add(k)));
      for (JsonValue v : JsonValue.readFrom(items.toString()).asArray()) n += v.asObject().get("id").asInt();
    }
    System.out.println(n);
  }
}
