/** The values at which instructions go wrong. Each array is a Domain. */
public final class Edges {
    public static final int[] INTS = {
        Integer.MIN_VALUE, -32769, -129, -1, 0, 1, 2, 31, 32, 63, 64, 128, 65535, 16777217, Integer.MAX_VALUE};
    public static final long[] LONGS = {
        Long.MIN_VALUE, -2147483649L, Integer.MIN_VALUE, -1, 0, 1, 3, Integer.MAX_VALUE, 1L << 31, 1L << 32,
        (1L << 53) + 1, 0x7FFFFF4000000001L, Long.MAX_VALUE};
    public static final float[] FLOATS = {
        Float.NaN, Float.NEGATIVE_INFINITY, -0x1p63f, -0x1p31f, -2.5f, -0f, 0f, Float.MIN_VALUE, 1f, 2f, 0x1p31f,
        0x1p63f, Float.MAX_VALUE, Float.POSITIVE_INFINITY};
    public static final double[] DOUBLES = {
        Double.NaN, Double.NEGATIVE_INFINITY, -0x1p63, -2147483648.5, -2.5, -0d, 0d, Double.MIN_VALUE, 1d,
        1 + 0x1p-24, 2147483647.5, 0x1p63, Double.MAX_VALUE, Double.POSITIVE_INFINITY};

    public static final int[] INDEXES = {Integer.MIN_VALUE, -1, 0, 2, 3, Integer.MAX_VALUE};
    public static final int[] LENGTHS = {Integer.MIN_VALUE, -1, 0, 1, 7, 8, 9, 33};
    public static final int[] FEW_INTS = {-129, 2, 98305};
    public static final long[] FEW_LONGS = {-3, 0x123456789AL};
    public static final float[] FEW_FLOATS = {-0f, 1.25f};
    public static final double[] FEW_DOUBLES = {Double.NaN, 0.1};

    public static final Box[] BOXES = {null, new Box(1), new Box.Sub(2)};
    public static final boolean[][] ARRAYS_Z = {null, {true, false, true}};
    public static final byte[][] ARRAYS_B = {null, {-128, 0, 127}};
    public static final char[][] ARRAYS_C = {null, {0xFFFF, 0, 0x8000}};
    public static final short[][] ARRAYS_S = {null, {-32768, 0, 32767}};
    public static final int[][] ARRAYS_I = {null, {}, {Integer.MIN_VALUE, 0, -1}};
    public static final long[][] ARRAYS_J = {null, {Long.MIN_VALUE, 0, 1L << 32}};
    public static final float[][] ARRAYS_F = {null, {-0f, 0, Float.NaN}};
    public static final double[][] ARRAYS_D = {null, {-0d, 0, Double.MAX_VALUE}};
    public static final Box[][] ARRAYS_L = {null, {BOXES[1], null, BOXES[2]}, new Box.Sub[3]};

    private Edges() {}
}
