import org.jsoup.nodes.*;
import org.jsoup.select.*;
import org.jsoup.parser.Tag;
public class Workload {
  static long seed = 7;
  static int rnd(int n) { seed = seed * 48271 % 2147483647; return (int) (seed % n); }
  public static void main(String[] args) throws Exception {
    long n = 0;
    Element page = new Element(Tag.valueOf("div"), "");
    for (int i = 0; i < 200; i++) {
      Element card = page.appendElement("div").attr("class", "card col-md-4 shadow" + (rnd(4) == 0 ? " on-sale" : ""));
      card.appendElement("h2").attr("class", "card-title text-lg").text("Product " + i);
      card.appendElement("span").attr("class", "price text-right").text("" + rnd(500));
      card.appendElement("a").attr("href", "/p/" + i).text("more");
    }
    for (int i = 0; i < 1500; i++) {
      for (Element e : page.select(".on-sale .price")) n += e.text().length();
      n += page.select("h2.card-title").size() + page.select("a[href]").size();
    }
    System.out.println(n);
  }
}
