// A workload for `record`: counts the words of the given files, over and over.
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.TreeMap;
import java.util.regex.Pattern;

public class Words {
    public static void main(String[] paths) throws Exception {
        var word = Pattern.compile("\\p{L}+");
        var counts = new TreeMap<String, Integer>();
        for (String path : paths) {
            String text = Files.readString(Path.of(path));
            for (int round = 0; round < 300; round++)
                word.matcher(text).results().forEach(match -> counts.merge(match.group(), 1, Integer::sum));
        }
        System.out.println(counts.size());
    }
}
