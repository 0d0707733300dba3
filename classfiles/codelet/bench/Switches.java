package codelet.bench;

final class Switches implements Benchmark {
    public long round() {
        int sum = 0;
        for (int i = 0; i < 700_000; i++) {
            switch (i & 7) {
                case 0 -> sum += 1;
                case 1 -> sum ^= i;
                case 2 -> sum -= 7;
                case 3, 4 -> sum <<= 1;
                case 5 -> sum += 11;
                default -> sum--;
            }
            switch (i << 10 & 0x1c00) {
                case 0 -> sum += 2;
                case 0x400 -> sum ^= 85;
                case 0xc00 -> sum += i;
                case 0x1800 -> sum -= 3;
                default -> sum++;
            }
        }
        return sum;
    }
}
