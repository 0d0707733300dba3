/** BigHeap MEGABYTES keeps that much alive in linked nodes, replaces half of them, and checks them all after compaction. */
public final class BigHeap {
    private static final int NODE_BYTES = 256;
    private static final int CHAIN = 1024;

    private record Node(Node next, long[] payload) {}

    private static Node chain(long number) {
        Node head = null;
        for (int i = 0; i < CHAIN; i++) {
            head = new Node(head, new long[28]);
            head.payload[27] = number * CHAIN + i;
        }
        return head;
    }

    public static void main(String[] arguments) {
        Node[] chains = new Node[(int) ((Long.parseLong(arguments[0]) << 20) / NODE_BYTES / CHAIN)];
        for (int step = 1; step <= 2; step++) {
            for (int i = 0; i < chains.length; i += step) {
                chains[i] = chain(i);
            }
        }
        System.gc();
        long live = Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
        long intact = 0;
        for (int i = 0; i < chains.length; i++) {
            long expected = (i + 1L) * CHAIN;
            for (Node node = chains[i]; node != null && node.payload[27] == --expected; node = node.next) {
                intact += NODE_BYTES;
            }
        }
        System.out.println((intact >> 20) + " MB intact" + (live >= intact ? "" : ", but only " + live + " bytes live"));
    }
}
