package shop;

class Receipt {
  static void print() {
    System.out.println("thank you"); // thanks
  }
}
