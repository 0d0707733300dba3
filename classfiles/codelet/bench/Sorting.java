package codelet.bench;

final class Sorting implements Benchmark {
    private static int countPrimes(int limit) {
        boolean[] composite = new boolean[limit];
        int count = 0;
        for (int i = 2; i < limit; i++) {
            if (composite[i]) continue;
            count++;
            for (int j = i + i; j < limit; j += i) composite[j] = true;
        }
        return count;
    }

    private static void shellSort(int[] values) {
        for (int gap = values.length / 3; gap > 0; gap = gap == 2 ? 1 : gap * 5 / 11) {
            for (int i = gap; i < values.length; i++) {
                int value = values[i];
                int j = i;
                for (; j >= gap && values[j - gap] > value; j -= gap) values[j] = values[j - gap];
                values[j] = value;
            }
        }
    }

    public long round() {
        int[] values = new int[15_000];
        for (int i = 0, seed = 1; i < values.length; i++) values[i] = seed = seed * 1103515245 + 12345;
        shellSort(values);
        return countPrimes(100_000) + values[values.length / 2];
    }
}
