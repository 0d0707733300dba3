/** Its last steps change arrays, construct a string and a box, and throw. With "collect", a collection is among them. */
public class Changes {
    static int mix(int x) { return x % 3 == 0 ? x * 31 : x + 1; }

    static int warmUp() {
        int sum = 0;
        for (int i = 0; i < 30_000; i++) sum += mix(i);
        return sum;
    }

    @SuppressWarnings({"deprecation", "removal"})
    public static void main(String[] args) {
        int sum = warmUp();
        long[] wide = new long[9];
        byte[] narrow = new byte[1];
        Object[] objects = new Object[2];
        for (int i = 0; i < 4; i++) {
            wide[2 * i + 1] = sum;
            narrow[0]++;
            objects[0] = new String(new char[] {(char) ('a' + i)});
            objects[1] = new Long(i);
            System.arraycopy(wide, 1, wide, 0, 8);
            if (i == 2 && args.length != 0) System.gc();
            try {
                sum /= i % 2;
            } catch (ArithmeticException e) {
                sum = mix(sum);
            }
        }
    }
}
