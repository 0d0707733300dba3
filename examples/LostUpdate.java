/** Two threads add to one balance without a lock. */
public class LostUpdate {
  static int balance;

  static void deposit() {
    for (int i = 0; i < 200_000; i++) {
      int seen = balance;
      balance = seen + 1;
    }
  }

  public static void main(String[] args) throws Exception {
    Thread first = new Thread(LostUpdate::deposit, "first");
    Thread second = new Thread(LostUpdate::deposit, "second");
    first.start();
    second.start();
    first.join();
    second.join();
    System.out.println(balance);
  }
}
