package codelet.bench;

final class Arithmetic implements Benchmark {
    public long round() {
        int a = 1, b = 2;
        long wide = 3;
        double real = 0;
        for (int i = 0; i < 400_000; i++) {
            a = a * 31 + i;
            b ^= a >>> 7;
            wide += (a & 0xff) - (b << 2);
            real = real * 0.5 + b;
        }
        return a + b + wide + (long) real;
    }
}
