package codelet.bench;

final class ArrayAccess implements Benchmark {
    public long round() {
        int[] ints = new int[500];
        byte[] bytes = new byte[500];
        double[] doubles = new double[500];
        Object[] objects = new Object[500];
        objects[0] = this;
        for (int pass = 0; pass < 700; pass++) {
            for (int i = 1; i < ints.length; i++) {
                ints[i] = ints[i - 1] + bytes[i];
                bytes[i] = (byte) (pass + i);
                doubles[i] += ints[i];
                objects[i] = objects[i - 1];
            }
        }
        return ints[499] + (long) doubles[499];
    }
}
