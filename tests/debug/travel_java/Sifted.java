/** A hot method with values of every type, for conditions to test. */
public class Sifted {
  static class Link {
    int weight;
    Link next;
  }

  static class Heavy extends Link {
    int weight = -1;
  }

  static final String[] NAMES = {"ant", "bee", null, "a long name: ant", "A long name: ant", "\u0101nt", "", "\u00e9"};
  static final Link[] LINKS = {new Link(), new Link(), new Link(), new Heavy()};
  static final Sifted[] BOTH = {new Sifted(), new Sifted()};
  static final int[] cells = new int[4];
  static final byte[] bytes = new byte[4];
  static long total;

  int count;
  double level;
  boolean flag;
  char letter;

  int work(int n, long wide, float ratio, double exact, String name, Link link) {
    byte small = (byte) (n * 7);
    boolean odd = (n & 1) != 0;
    count += small;
    level = exact;
    flag = n % 3 == 0;
    letter = (char) (n * 9);
    total += wide >> 40;
    cells[n & 3] = n % 100;
    bytes[n & 3] += 3;
    if (n % 1000 == 999) System.arraycopy(cells, 0, cells, 1, 2);
    link.weight = small;
    link.next = odd ? link : null;
    return small;
  }

  static int run() {
    int sum = 0;
    for (int n = 0; n < 12_000; n++) {
      long wide = n * 0x9E3779B97F4A7C15L;
      sum += BOTH[n % 5 & 1].work(n, wide, n % 7 / (float) (n % 5), n % 11 / (n % 3 - 1.0), NAMES[n % 8], LINKS[n % 4]);
    }
    return sum;
  }

  public static void main(String[] args) {
    run();
  }
}
