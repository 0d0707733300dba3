import static org.mockito.Mockito.*;

import java.util.Date;

/** Mockito's inline mock maker attaches its agent through a child process, and retransforms each class up to Object. */
public class Mocking {
    static final class Meter {
        private int reading = 7;

        int reading() {
            return reading;
        }
    }

    static long sum(Meter meter) {
        long sum = 0;
        for (int i = 0; i < 100_000; i++) sum += meter.reading();
        return sum;
    }

    public static void main(String[] args) {
        Meter real = new Meter();
        for (int round = 0; round < 20; round++) sum(real);
        Meter fake = mock(Meter.class, withSettings().stubOnly());
        when(fake.reading()).thenReturn(2);
        Date date = mock(Date.class);
        when(date.getTime()).thenReturn(41L);
        System.out.println(sum(real) + " " + sum(fake) + " " + date.getTime() + " " + new Date(2).getTime());
    }
}
