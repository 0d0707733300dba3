package shop;

import java.util.ArrayList;
import java.util.List;

/** The tests find a line by the comment at its end. */
public class Till {
  static int sales;

  int total;
  final List<String> items = new ArrayList<>();

  void sell(String item, int price) {
    total += price; // add
    items.add(item); // keep
    sales++; // count
  }

  public static void main(String[] args) {
    Till till = new Till(); // first
    int[] squares = new int[20000]; // second
    for (int i = 0; i < 6; i++) {
      squares[i] = i * i; // square
      till.sell("item" + i, 10 + i); // sell
    }
    System.out.println("total " + till.total); // print
    Receipt.print(); // receipt
  } // last
}
