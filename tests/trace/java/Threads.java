/** Four threads take the same number of steps, side by side. */
public class Threads extends Thread {
    @Override
    public void run() {
        for (int i = 0; i < 2000; i++) {}
    }

    public static void main(String[] args) throws InterruptedException {
        Threads[] all = new Threads[4];
        for (int i = 0; i < all.length; i++) {
            all[i] = new Threads();
            all[i].setName("worker " + i);
            all[i].start();
        }
        for (Threads each : all) {
            each.join();
        }
    }
}
