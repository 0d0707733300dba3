/** Static initialisers that take a while, or for ever. */
public class Initialisers {
    static long spin(long rounds) {
        long sum = 0;
        for (long i = 0; i != rounds; i++) {
            sum += i;
        }
        return sum;
    }

    static class Small {
        static final long VALUE = spin(1000) + ("n" + spin(1)).length();
    }

    static class Large {
        static final long VALUE = spin(100_000);
    }

    static class Endless {
        static final long VALUE = spin(-1);

        static void solve() {}
    }

    static long solve(String which) {
        return which.equals("small") ? Small.VALUE : which.equals("large") ? Large.VALUE : Endless.VALUE;
    }

    public static void main(String[] args) {
        if (args[0].equals("before")) {
            Endless.solve();
        }
        if (args[0].equals("harness")) {
            solve(Large.VALUE != 0 ? "large" : "");
        } else {
            solve(args[0]);
        }
    }
}
