public class Endless {
  static long rounds;

  static void spin() {
    while (true) {
      rounds++; // round
    }
  }

  public static void main(String[] args) throws Exception {
    Object lock = new Object();
    Thread waiter = new Thread(() -> {
      synchronized (lock) {
        System.out.println("never"); // never
      }
    }, "waiter");
    synchronized (lock) {
      waiter.start();
      while (waiter.getState() != Thread.State.BLOCKED) Thread.sleep(1);
      System.out.println("started");
      if (args.length != 0) Thread.sleep(Long.MAX_VALUE);
      spin(); // call
    }
  }
}
