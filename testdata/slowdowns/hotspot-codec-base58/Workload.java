import java.util.Random;
import org.apache.commons.codec.binary.Base58;
import org.apache.commons.codec.binary.Hex;

public class Workload {
    public static void main(String[] arguments) {
        byte[] key = new byte[64];
        new Random(1).nextBytes(key);
        byte[] text = new Base58().encode(key);
        long size = 0;
        for (int i = 0; i < 100000; i++)
            size += Hex.encodeHexString(new Base58().decode(text)).length();
        System.out.println(size);
    }
}
