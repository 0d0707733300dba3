package shown;

import java.util.concurrent.locks.ReentrantLock;

// One thread in each state.
public class Waiters {
  static class Door {}

  static class Bell {}

  static final Door door = new Door();
  static final Bell bell = new Bell();
  static final ReentrantLock wanted = new ReentrantLock();

  interface Task {
    void run() throws InterruptedException;
  }

  static void start(String name, Thread.State goal, Task task) {
    Thread thread = new Thread(() -> {
      try {
        task.run();
      } catch (InterruptedException e) {
        throw new AssertionError(e);
      }
    }, name);
    thread.setDaemon(true);
    thread.start();
    while (thread.getState() != goal) Thread.yield();
  }

  static void look() {}

  public static void main(String[] args) {
    wanted.lock();
    synchronized (door) {
      start("knocker", Thread.State.BLOCKED, () -> {
        synchronized (door) {}
      });
      start("listener", Thread.State.WAITING, () -> {
        synchronized (bell) {
          bell.wait();
        }
      });
      start("parker", Thread.State.WAITING, wanted::lock);
      start("sleeper", Thread.State.TIMED_WAITING, () -> {
        ReentrantLock unwanted = new ReentrantLock();
        unwanted.lock();
        Thread.sleep(1_000_000);
      });
      look();
    }
  }
}
