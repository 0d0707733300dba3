package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.mockito.Mockito.anyInt;
import static org.mockito.Mockito.doReturn;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.spy;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TillTest {
    private static final OptionalInt NONE = OptionalInt.empty();

    @BeforeAll
    static void sayWhere() {
        System.out.println("Tested on " + System.getProperty("java.vm.name"));
    }

    @ParameterizedTest
    @CsvSource({"tea, 250", "cake, 400"})
    void knowsItsPrices(String item, int cents) {
        assertEquals(cents, new Prices().centsFor(item));
    }

    @Test
    void refusesWhatItLacks() {
        assertThrows(IllegalArgumentException.class, () -> new Till(new Prices(), null).total(List.of("gin"), NONE));
    }

    @Test
    void mocksAnInterface() {
        Till.Bank bank = mock(Till.Bank.class);
        when(bank.charge(anyInt())).thenReturn(true).thenThrow(new IllegalStateException());
        Till till = new Till(new Prices(), bank);
        assertEquals("paid", till.sell(List.of("tea", "cake"), NONE));
        assertEquals("try later", till.sell(List.of("tea"), NONE));
        verify(bank).charge(650);
    }

    @Test
    void mocksAFinalClassThatIsHot() {
        Till real = new Till(new Prices(), null);
        for (int i = 0; i < 50_000; i++) assertEquals(250, real.total(List.of("tea"), NONE));
        Prices prices = spy(new Prices());
        doReturn(1).when(prices).centsFor("tea");
        assertEquals(401, new Till(prices, null).total(List.of("tea", "cake"), NONE));
        assertEquals(250, real.total(List.of("tea"), NONE));
    }

    @Test
    void mocksAFinalClassOfTheJdk() {
        OptionalInt coupon = mock(OptionalInt.class);
        when(coupon.isPresent()).thenReturn(true);
        when(coupon.getAsInt()).thenReturn(65);
        assertEquals(585, new Till(new Prices(), null).total(List.of("tea", "cake"), coupon));
        assertEquals(7, OptionalInt.of(7).getAsInt());
    }
}
