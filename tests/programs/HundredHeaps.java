// flags: -Xmx8m; also with: --gc-stress=5000
// Allocates a hundred times the heap, while a changing part of it stays alive.
public class HundredHeaps {
    private static final long TOTAL_BYTES = 100L * 8 * 1024 * 1024;

    private record Node(int stamp, long[] payload, Node older) {
        long check() {
            if (payload[0] != stamp || payload[payload.length - 1] != stamp) {
                throw new AssertionError("node " + stamp + " was damaged");
            }
            return stamp + payload.length + (older == null ? 0 : older.check());
        }
    }

    public static void main(String[] arguments) {
        Node[] alive = new Node[61];
        long sum = 0;
        long allocated = 0;
        int stamp = 0;
        while (allocated < TOTAL_BYTES) {
            long[] payload = new long[++stamp % 997 == 0 ? 20_000 : 1 + stamp * 31 % 700];
            payload[0] = stamp;
            payload[payload.length - 1] = stamp;
            allocated += 8L * payload.length;

            int slot = stamp % alive.length;
            if (stamp % 4 == 0 && alive[slot] != null) {
                sum += alive[slot].check();
                alive[slot] = null;
            }
            alive[slot] = new Node(stamp, payload, alive[slot]);
        }
        System.out.println(stamp + " nodes, " + allocated + " bytes, sum " + sum);
    }
}
