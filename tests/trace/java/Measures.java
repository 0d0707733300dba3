import codelet.Cost;

/** Prints what codelet.Cost says. */
public class Measures {
    static class Work implements Runnable {
        @Override
        public void run() {
            Costs.work();
        }
    }

    public static void main(String[] args) {
        try {
            long first = Cost.of(new Work());
            System.out.println(first + " " + Cost.of(new Work()));
            Cost.of(() -> Costs.fail(1));
        } catch (UnsupportedOperationException | NullPointerException e) {
            System.out.println(Cost.isAvailable() + " " + e);
        }
    }
}
