import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Threads, locks, exceptions, a clock and garbage, for long enough to be compiled and to need checkpoints. */
public class Mixed {
  static final Object lock = new Object();
  static long total;

  static int mix(int seed, int depth) {
    if (depth == 0) return seed / (seed & 63);
    return mix(seed * 31 + depth, depth - 1) ^ seed;
  }

  static void work() {
    Random random = new Random();
    List<long[]> kept = new ArrayList<>();
    for (int round = 0; round < 40_000; round++) {
      int value;
      try {
        value = mix(random.nextInt(), round % 5);
      } catch (ArithmeticException e) {
        value = (int) System.nanoTime();
      }
      kept.add(new long[round % 300]);
      if (kept.size() > 100) kept.clear();
      synchronized (lock) {
        total += value;
      }
    }
  }

  public static void main(String[] args) throws Exception {
    Thread[] workers = {new Thread(Mixed::work, "one"), new Thread(Mixed::work, "two")};
    for (Thread worker : workers) worker.start();
    work();
    for (Thread worker : workers) worker.join();
  }
}
