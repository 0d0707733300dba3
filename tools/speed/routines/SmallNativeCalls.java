import java.util.*;
import java.util.zip.*;

/** Adler32 of single bytes, each a JNI call on HotSpot. An argument sets the number of rounds. */
public class SmallNativeCalls {
    static final byte[] DATA = new byte[1 << 16];
    static { new Random(1).nextBytes(DATA); }

    public static long run(int round) throws Exception {
        Adler32 sum = new Adler32();
        for (int i = 0; i < 1000; i++) sum.update(i + round);
        return sum.getValue();
    }

    public static void main(String[] args) throws Exception {
        int rounds = args.length > 0 ? Integer.parseInt(args[0]) : 150000;
        long checksum = 0;
        for (int round = 0; round < rounds; round++) checksum = checksum * 31 + run(round);
        System.out.println(checksum);
    }
}
