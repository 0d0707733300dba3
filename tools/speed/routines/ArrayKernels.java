import java.util.*;

/** Element-wise loops over arrays. An argument sets the number of rounds. */
public class ArrayKernels {
    static final int[] A = new int[4096], B = new Random(1).ints(4096).toArray();
    static final byte[] X = new byte[4096], Y = new byte[4096];

    public static long run(int round) throws Exception {
        for (int i = 0; i < A.length; i++) A[i] += B[i] * round;
        for (int i = 0; i < X.length; i++) X[i] ^= (byte) (Y[i] + round);
        return A[round & 4095] + X[round & 4095];
    }

    public static void main(String[] args) throws Exception {
        int rounds = args.length > 0 ? Integer.parseInt(args[0]) : 540000;
        long checksum = 0;
        for (int round = 0; round < rounds; round++) checksum = checksum * 31 + run(round);
        System.out.println(checksum);
    }
}
