package codelet.bench;

final class Branches implements Benchmark {
    // The patterns are short, so that the processor predicts them and the dispatches are what is timed.
    public long round() {
        Object first = this, second = null;
        int score = 0;
        for (int i = 0; i < 500_000; i++) {
            if ((i & 1) == 0) score += 3;
            if (i > score) score++;
            else score -= 2;
            if (first == second) score += 5;
            if (second != null) second = null;
            else if ((i & 6) != 2) second = first;
        }
        return score;
    }
}
