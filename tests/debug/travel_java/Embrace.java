/** Ends in a deadlock: main holds a lock and joins a thread that wants it. */
public class Embrace {
  static class Door {}

  public static void main(String[] args) throws Exception {
    Door door = new Door();
    Thread guest = new Thread(() -> enter(door), "guest");
    synchronized (door) {
      guest.start();
      guest.join();
    }
  }

  static void enter(Door wanted) {
    synchronized (wanted) {
      System.out.println("in");
    }
  }
}
