// flags: -XX:-OmitStackTraceInFastThrow; also with: -Xbatch --compile-after=300 --check-graphs --cpu-without=all
import java.util.Arrays;
import java.util.Random;

/** Loops that are vectorised, unrolled or deleted, and short copies, at every length and alignment, and with arrays that overlap. */
public final class LoopsOverArrays {
    static final int SIZE = 180;
    static final Random RANDOM = new Random(1);
    static final long[] LONGS = RANDOM.longs(SIZE).toArray();
    static final int[] INTS = RANDOM.ints(SIZE).toArray();
    static final double[] DOUBLES = RANDOM.doubles(SIZE, -9, 9).toArray();
    static final byte[] BYTES = new byte[SIZE];
    static final char[] CHARS = new char[SIZE];
    static final float[] FLOATS = new float[SIZE];
    static final Object[] NAMES = Arrays.stream(INTS).mapToObj(Integer::toString).limit(30).toArray();

    static {
        for (int i = 0; i < SIZE; i++) FLOATS[i] = BYTES[i] = (byte) (CHARS[i] = (char) INTS[i]);
        DOUBLES[17] = Double.NaN;
        DOUBLES[18] = -0.0;
    }

    interface Kernel {
        long run(int from, int count, int shift);
    }

    // Long runs come first, so that the profile asks for vectors. The last shift takes some indices out of bounds.
    static void show(String name, Kernel kernel) {
        long hash = 0;
        for (int i = 0; i < 300; i++) hash += kernel.run(0, 130, 0);
        for (int count = 0; count <= 136; count++) {
            for (int from = 0; from < 3; from++) hash = hash * 31 + kernel.run(from, count, (count * 3 + from) % 41);
        }
        try {
            hash += kernel.run(1, 130, 60);
        } catch (ArrayIndexOutOfBoundsException e) {
            name += " " + e.getMessage();
        }
        System.out.println(name + " " + hash);
    }

    static void addScaled(int[] to, int[] from, int start, int count, int shift, int factor) {
        for (int i = start; i < start + count; i++) to[i + shift] += from[i] * factor;
    }

    static void mix(byte[] to, byte[] from, int start, int count, int shift) {
        for (int i = start; i < start + count; i++) to[i] ^= (byte) (from[i + shift] + count);
    }

    static void spread(char[] text, int start, int count, int shift) {
        for (int i = start; i < start + count; i++) text[i + shift] = (char) (BYTES[i] * 3 >>> (i & 7));
    }

    static void blend(double[] to, int start, int count, int shift) {
        for (int i = start; i < start + count; i++) to[i] = Math.sqrt(Math.abs(to[i + shift])) / -FLOATS[i] + INTS[i] * DOUBLES[shift];
    }

    static void scramble(long[] words, int start, int count, int shift) {
        for (int i = start; i < start + count; i++) words[i] = (words[i + shift] * LONGS[i] >> shift) + Math.min(words[i], INTS[i]);
    }

    static void clamp(float[] to, int[] whole, int start, int count, int shift) {
        for (int i = start + count - 1; i >= start; i--) {
            to[i + shift] = Math.min(Math.max(to[i], (float) DOUBLES[i]), Math.fma(FLOATS[i], 0.7f, i));
            whole[i] = (int) (to[i] * 3e8f) + (int) (DOUBLES[i] * 4e8);
        }
    }

    // Each element type, since each has another width.
    static long copies(int from, int count, int shift) {
        byte[] bytes = BYTES.clone();
        char[] chars = Arrays.copyOf(CHARS, count).clone();
        long[] longs = LONGS.clone();
        Object[] names = NAMES.clone();
        System.arraycopy(bytes, from + 9, bytes, shift, count);
        System.arraycopy(CHARS, shift, chars, count / 2, count / 3);
        System.arraycopy(longs, shift, longs, from + 20, count % 11);
        System.arraycopy(names, from + 5, names, shift % 11, count % 19);
        return Arrays.deepHashCode(new Object[] {bytes, chars, longs, names, Arrays.copyOf(names, count % 18).clone()});
    }

    static long totals(int start, int count, int shift) {
        long sum = 0;
        int highest = Integer.MIN_VALUE;
        int bits = 0;
        for (int i = start; i < start + count; i++) {
            sum += (long) INTS[i] * CHARS[i + shift];
            highest = Math.max(highest, INTS[i + shift]);
            bits ^= (int) LONGS[i] - BYTES[i];
        }
        return sum + highest * 7L + bits;
    }

    static long strided(int start, int count, int shift) {
        long hash = 0;
        for (int i = start, j = SIZE - 1; i < count / 2; i += 2, j -= 3) hash = hash * 31 + INTS[2 * i + shift] + BYTES[j];
        for (int i = count; i > start; i--) hash = hash * 31 + CHARS[i + shift];
        return hash;
    }

    static long idle(int start, int count, int shift) {
        long sum = 0;
        int i = start;
        for (; i < count; i++) {
            for (int j = shift; j >= 0; j--) sum += count;
        }
        return sum * 31 + i;
    }

    // Counters that end at the last int, and at the first.
    static long nearOverflow(int start, int count, int shift) {
        long hash = 0;
        for (int i = Integer.MAX_VALUE - count; i < Integer.MAX_VALUE - start; i++) hash = hash * 31 + i;
        for (int i = Integer.MIN_VALUE + count; i > Integer.MIN_VALUE + start; i--) hash += i ^ shift;
        for (int i = Integer.MIN_VALUE; i < Integer.MIN_VALUE + count; i++) hash ^= i * 3L;
        return hash;
    }

    public static void main(String[] args) {
        show("two int arrays", (from, count, shift) -> {
            int[] to = INTS.clone();
            addScaled(to, count % 2 == 0 ? INTS : to, from, count, shift, count + 1);
            return Arrays.hashCode(to);
        });
        show("bytes", (from, count, shift) -> {
            byte[] to = BYTES.clone();
            mix(to, from == 0 ? BYTES : to, from, count, shift);
            return Arrays.hashCode(to);
        });
        show("chars", (from, count, shift) -> {
            char[] text = CHARS.clone();
            spread(text, from, count, shift);
            return Arrays.hashCode(text);
        });
        show("doubles", (from, count, shift) -> {
            double[] to = DOUBLES.clone();
            blend(to, from, count, shift);
            return Arrays.hashCode(to);
        });
        show("longs", (from, count, shift) -> {
            long[] words = LONGS.clone();
            scramble(words, from, count, shift);
            return Arrays.hashCode(words);
        });
        show("falling", (from, count, shift) -> {
            float[] to = FLOATS.clone();
            int[] whole = new int[SIZE];
            to[18] = 0;
            clamp(to, whole, from, count, shift);
            return Arrays.hashCode(to) + Arrays.hashCode(whole);
        });
        show("short copies", LoopsOverArrays::copies);
        show("totals", LoopsOverArrays::totals);
        show("strides", LoopsOverArrays::strided);
        show("idle", LoopsOverArrays::idle);
        show("near overflow", LoopsOverArrays::nearOverflow);

        // More rounds than one stretch between two polls has.
        int[] big = new int[100_003];
        Arrays.setAll(big, i -> i * i);
        addScaled(big, big.clone(), 1, 100_001, 1, 3);
        System.out.println("long " + Arrays.hashCode(big));
    }
}
