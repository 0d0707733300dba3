/** Has an operand of each kind, and text that a terminal would obey. */
public class Operands {
    public static void main(String[] args) {
        int n = 100;
        n += 1000;
        Object text = "a\n\u001b[31m\"<\ud800>";
        text = new int[n];
        text = new long[2][3];
        switch (n) {
            case 1, 1100 -> n = -300;
            default -> n = 0;
        }
    }
}
