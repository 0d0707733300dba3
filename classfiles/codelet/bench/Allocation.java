package codelet.bench;

final class Allocation implements Benchmark {
    static final class Cell {
        final int[] values;

        Cell(int[] values) { this.values = values; }
    }

    public long round() {
        Cell[] recent = new Cell[64];
        long sum = 0;
        for (int i = 0; i < 350_000; i++) {
            Cell cell = new Cell(new int[i & 3]);
            recent[i & 63] = cell;
            sum += cell.values.length;
        }
        return sum;
    }
}
