import static org.junit.Assert.assertEquals;

import org.junit.Test;

/** Fails now and then, because Tickets.draw is not atomic. */
public class TicketsTest {
    @Test
    public void eachTicketIsSoldOnce() throws InterruptedException {
        Tickets tickets = new Tickets();
        int[] sales = new int[200];
        Runnable booth = () -> {
            for (int i = 0; i < 100; i++) sales[tickets.draw()]++;
        };
        Thread left = new Thread(booth, "left"), right = new Thread(booth, "right");
        left.start();
        right.start();
        left.join();
        right.join();
        for (int ticket = 0; ticket < sales.length; ticket++) assertEquals("ticket " + ticket, 1, sales[ticket]);
    }
}

class Tickets {
    private int next;

    int draw() {
        return next++;
    }
}
