/** The object that generated code works on: a field of every type. */
public class Box {
    public static boolean staticZ;
    public static byte staticB;
    public static char staticC;
    public static short staticS;
    public static int staticI;
    public static long staticJ;
    public static float staticF;
    public static double staticD;
    public static Box staticL;

    public boolean fieldZ;
    public byte fieldB;
    public char fieldC;
    public short fieldS;
    public int fieldI;
    public long fieldJ;
    public float fieldF;
    public double fieldD;
    public Box fieldL;

    public volatile int volatileI;
    public volatile long volatileJ;
    public volatile float volatileF;
    public volatile double volatileD;
    public volatile Box volatileL;

    public boolean[] arrayZ = {true, false, false, true};
    public byte[] arrayB = {1, -2, 127, -128};
    public char[] arrayC = {1, 2, 0x8000, 0xFFFF};
    public short[] arrayS = {1, -2, 32767, -32768};
    public int[] arrayI = {3, 0, 1, -7};
    public long[] arrayJ = {1L << 40, -1, 0, 5};
    public float[] arrayF = {1.5f, -0f, 3e9f, -2};
    public double[] arrayD = {-2.5, 0, 1e19, 7};
    public Box[] arrayL = {this, this, this, this};

    public static final class Sub extends Box {
        public Sub(int seed) {
            super(seed);
        }

        @Override
        public int getI() {
            return ~fieldI;
        }
    }

    public Box(int seed) {
        fieldZ = (seed & 1) != 0;
        fieldB = (byte) (seed * 77);
        fieldC = (char) -seed;
        fieldS = (short) (seed * 9001);
        fieldI = seed;
        fieldJ = seed * 0x100000001L;
        fieldF = seed / 4f;
        fieldD = seed * -1.5;
        fieldL = this;
        volatileL = this;
    }

    public int getI() {
        return fieldI;
    }

    public long getJ() {
        return fieldJ;
    }

    public final float getF() {
        return fieldF;
    }

    public final double getD() {
        return fieldD;
    }

    public Box getL() {
        return fieldL;
    }

    public static void resetStatics(Box box) {
        staticZ = false;
        staticB = 0;
        staticC = 0;
        staticS = 0;
        staticI = 0;
        staticJ = 0;
        staticF = 0;
        staticD = 0;
        staticL = box;
    }

    /** Changes what a read that was wrongly put off until after this call would see. */
    public static void disturb(Box box) {
        staticI += 3;
        staticJ -= 5;
        staticD += 0.5;
        if (box == null) {
            return;
        }
        box.fieldB++;
        box.fieldI++;
        box.fieldJ += 7;
        box.fieldF += 1;
        box.fieldD -= 2;
        Box next = box.fieldL;
        box.fieldL = staticL;
        staticL = next;
        if (box.arrayI != null && box.arrayI.length > 1) {
            box.arrayI[box.fieldI & 1]++;
        }
    }

    public void logFields() {
        Log.value(fieldZ ? 1 : 0);
        Log.value(fieldB);
        Log.value(fieldC);
        Log.value(fieldS);
        Log.value(fieldI);
        Log.value(fieldJ);
        Log.value(fieldF);
        Log.value(fieldD);
        Log.value(fieldL);
    }

    public void logEverything() {
        logFields();
        Log.value(volatileI + staticI * 31 + staticB * 17 + staticC * 7 + staticS * 3 + (staticZ ? 1 : 0));
        Log.value(volatileJ + staticJ * 31);
        Log.value(volatileF);
        Log.value(volatileD);
        Log.value(volatileL);
        Log.value(staticF);
        Log.value(staticD);
        Log.value(staticL);
        Log.value(new Object[] {arrayZ, arrayB, arrayC, arrayS, arrayI, arrayJ, arrayF, arrayD, arrayL});
    }
}
