/** A long run for the debugger: calls, fields, arrays and garbage. A round takes about 88,000 steps. */
public class Particles {
  static Particles tagged = new Particles(0);
  static int[] marks = new int[8];

  int place;
  int speed;

  Particles(int speed) {
    this.speed = speed;
  }

  int move(int[] visits) {
    place = (place + speed) & 1023;
    if (speed < 0) {
      throw new IllegalStateException();
    }
    return ++visits[place];
  }

  static long round(Particles[] all, int[] visits, int number) {
    long sum = 0;
    for (int i = 0; i < all.length; i++) {
      if ((i & 63) == (number & 63)) all[i] = new Particles(i + number);
      sum += all[i].move(visits);
    }
    return sum;
  }

  public static void main(String[] args) {
    Particles[] all = new Particles[2000];
    for (int i = 0; i < all.length; i++) all[i] = new Particles(i);
    int[] visits = new int[1024];
    int rounds = Integer.parseInt(args[0]);
    long sum = 0;
    for (int number = 0; number < rounds; number++) sum += round(all, visits, number);
    report(sum);
  }

  static void report(long sum) {
    System.out.println(sum);
  }
}
