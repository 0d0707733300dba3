/** Makes a million nodes and keeps one in a thousand. docs/walks.md follows its first collection. */
public class Garbage {
    record Node(int number, Node next) {}

    static Node kept;

    public static void main(String[] args) {
        for (int i = 0; i < 1_000_000; i++) {
            Node node = new Node(i, kept);
            if (i % 1000 == 0) kept = node;
        }
        System.gc();
        System.out.println(kept.number());
    }
}
