import static org.junit.Assert.assertTrue;
import static org.junit.Assume.assumeTrue;

import codelet.Cost;
import java.util.Random;
import org.junit.Test;

/** Fails, because an insertion sort is too slow for this budget. */
public class SorterTest {
    @Test
    public void sortsWithinItsBudget() {
        assumeTrue(Cost.isAvailable());
        int[] input = new Random(1).ints(1000).toArray();
        long cost = Cost.of(() -> Sorter.sort(input));
        assertTrue("sorting took " + cost + " bytecodes", cost < 1_000_000);
    }
}
