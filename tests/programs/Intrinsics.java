// flags: -Xint -XX:-OmitStackTraceInFastThrow; also with: --disable=intrinsics
// The library's methods that this VM does in its own code, on seeded arguments, good and bad.
// A bad one must give the library's exception, from the library's frame.
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.DoubleUnaryOperator;
import java.util.zip.CRC32C;

public class Intrinsics {
    static final Random random = new Random(7);
    static final double[] CORNERS = {0.0, -0.0, 0.5, -0.5, 2.5, -1.5, 1e300, 4.9e-324, Double.NaN, -1 / 0.0, 0x1p52 + 1};

    static void check(String name, Callable<Object> sample) {
        long digest = 0;
        for (int round = 0; round < 700; round++) {
            String outcome;
            try {
                outcome = Arrays.deepToString(new Object[] {sample.call()});
            } catch (Exception e) {
                outcome = e + " at " + e.getStackTrace()[0] + " of " + e.getStackTrace().length;
            }
            for (char unit : outcome.toCharArray()) digest = digest * 1000003 + unit;
        }
        System.out.println(name + " " + digest);
    }

    static int index() { return random.nextInt(14) - 2; }

    static <T> T orNull(T value) { return random.nextInt(12) == 0 ? null : value; }

    static double real() { return random.nextBoolean() ? CORNERS[random.nextInt(CORNERS.length)] : random.nextGaussian() * 9; }

    static long bits() { return random.nextLong() >> random.nextInt(64) << random.nextInt(64); }

    static String text(int longest) {
        String alphabet = new String[] {"ab", "a\u00e9\u0000", "a\u00ff\u0100"}[random.nextInt(3)];
        char[] units = new char[random.nextInt(longest + 1)];
        for (int i = 0; i < units.length; i++) units[i] = alphabet.charAt(random.nextInt(alphabet.length()));
        return new String(units);
    }

    static byte[] bytes() {
        byte[] bytes = new byte[random.nextInt(12)];
        random.nextBytes(bytes);
        return bytes;
    }

    static BigInteger number() {
        BigInteger ones = BigInteger.ONE.shiftLeft(random.nextInt(900)).subtract(BigInteger.ONE);
        return random.nextBoolean() ? ones : new BigInteger(random.nextInt(1500), random);
    }

    static Object array() {
        return new Object[] {bytes(), new String[] {"a", "b", null, "d"}, new Object[] {"x", 1, "z", 2.0}, new long[6], "no"}
            [random.nextInt(5)];
    }

    public static void main(String[] args) {
        check("charAt", () -> (int) orNull(text(9)).charAt(index()) + " " + orNull(text(9)).length());
        check("equals", () -> orNull(text(2)).equals(random.nextInt(9) == 0 ? 1 : orNull(text(2))));
        check("hashCode", () -> { String s = text(11); return s.hashCode() + " " + s.hashCode(); });
        check("compareTo", () -> text(4).compareTo(orNull(text(4))));
        check("indexOf", () -> text(12).indexOf(text(3), index()) + " " + text(12).indexOf('\u00e9', index()));
        check("getChars", () -> { char[] to = new char[9]; text(9).getChars(0, index(), to, index()); return to; });
        check("builder", () -> new StringBuilder(text(6)).append(text(6)).deleteCharAt(index()).toString());
        check("encode", () -> new Object[] {text(20).getBytes(StandardCharsets.UTF_8), new String(bytes(), "UTF-8")});
        check("encoders", () -> new Object[] {StandardCharsets.ISO_8859_1.encode(java.nio.CharBuffer.wrap(text(9).toCharArray())).array(),
            StandardCharsets.US_ASCII.encode(java.nio.CharBuffer.wrap(text(9).toCharArray())).array()});
        check("arraycopy", () -> {
            Object to = array();
            System.arraycopy(random.nextBoolean() ? to : orNull(array()), index() / 3, to, index() / 3, index() / 3);
            return to;
        });
        check("fill", () -> {
            Object[] all = {bytes(), new double[8], new String[] {"a", "b", "c"}, new char[5]};
            Arrays.fill(orNull((byte[]) all[0]), (byte) -3);
            Arrays.fill((double[]) all[1], index() / 2, index(), real());
            Arrays.fill((Object[]) all[2], 1, index() / 3, orNull(random.nextInt(9) == 0 ? 1 : "z"));
            Arrays.fill((char[]) all[3], '\ufffe');
            return all;
        });
        check("array hash", () -> Arrays.hashCode(orNull(bytes())) + " " + Arrays.hashCode(text(9).toCharArray())
            + " " + Arrays.hashCode(new short[] {(short) bits(), -1, (short) bits(), 2, (short) bits()})
            + " " + number().hashCode() + " " + ByteBuffer.wrap(bytes(), 1, 5).hashCode());
        check("mismatch", () -> {
            int[] ints = random.ints(1 + random.nextInt(60)).toArray(), other = ints.clone();
            if (random.nextBoolean()) other[random.nextInt(ints.length)] ^= 1 << random.nextInt(32);
            double[] reals = {real(), Double.NaN, 1, real()}, same = {reals[0], Double.longBitsToDouble(-1), 1, real()};
            return Arrays.mismatch(ints, other) + " " + Arrays.mismatch(reals, same) + " " + Arrays.compare(bytes(), bytes());
        });
        check("bits", () -> new int[] {Long.bitCount(bits()), Long.numberOfLeadingZeros(bits()), Long.numberOfTrailingZeros(bits()),
            Integer.bitCount((int) bits()), Integer.numberOfLeadingZeros((int) bits()), Integer.numberOfTrailingZeros((int) bits())});
        check("decimal", () -> new StringBuilder(text(2)).append(bits()).append((int) bits()) + Long.toString(Long.MIN_VALUE + index())
            + Integer.toString(Integer.MIN_VALUE + index()) + index());
        check("integers", () -> new long[] {Math.multiplyHigh(bits(), bits()), Math.min(bits(), bits()), Math.max(bits(), bits()),
            Math.min((int) bits(), index()), Math.max(3, (int) bits())});
        check("reals", () -> new double[] {Math.floor(real()), Math.ceil(real()), Math.rint(real()), Math.abs(real()),
            Math.sqrt(real()), ((DoubleUnaryOperator) StrictMath::sqrt).applyAsDouble(real()),
            Math.fma(real(), real(), real()), Math.fma((float) real(), (float) real(), (float) real())});
        check("reinterpret", () -> {
            int n = index();
            double read = new DataInputStream(new ByteArrayInputStream(ByteBuffer.allocate(8).putDouble(real()).array())).readDouble();
            return read + " " + Double.longBitsToDouble(bits() >>> 2) * 2 + " " + Float.intBitsToFloat(n + 9) + " "
                + (Float.floatToRawIntBits(n * 0.3f) + 1) + " " + (Double.doubleToRawLongBits(n * 0.3) + 1);
        });
        check("big", () -> new Object[] {number().multiply(number()), number().pow(2), number().divideAndRemainder(number()),
            number().modPow(BigInteger.valueOf(17), number().setBit(0))});
        check("crc32c", () -> { CRC32C sum = new CRC32C(); sum.update(bytes()); sum.update(bytes(), index() / 4, 2); return sum.getValue(); });
        check("checks", () -> Objects.checkIndex(index(), index()) + Objects.requireNonNull(orNull("a")) + Objects.requireNonNull(orNull("b"), "said"));
        check("cast", () -> orNull(new Class<?>[] {String.class, Object[].class, Comparable.class, int.class}[random.nextInt(4)])
            .cast(orNull(array())) == null);
        check("unsafe", () -> {
            ByteBuffer buffer = random.nextBoolean() ? ByteBuffer.allocate(14) : ByteBuffer.allocateDirect(14);
            ConcurrentHashMap<Integer, String> map = new ConcurrentHashMap<>();
            map.put(index(), "x");
            return buffer.putLong(index(), bits()).putInt(1, index()).getLong(3) + " " + buffer.getInt(index()) + map.get(index());
        });
    }
}
