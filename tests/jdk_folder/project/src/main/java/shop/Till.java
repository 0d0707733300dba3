package shop;

import java.util.List;
import java.util.OptionalInt;

public class Till {
    public interface Bank {
        boolean charge(int cents);
    }

    private final Prices prices;
    private final Bank bank;

    public Till(Prices prices, Bank bank) {
        this.prices = prices;
        this.bank = bank;
    }

    public int total(List<String> items, OptionalInt coupon) {
        int cents = items.stream().mapToInt(item -> prices.centsFor(item)).sum();
        if (coupon.isPresent() && cents > 500) return cents - coupon.getAsInt();
        return cents;
    }

    public String sell(List<String> items, OptionalInt coupon) {
        try {
            return bank.charge(total(items, coupon)) ? "paid" : "declined";
        } catch (IllegalStateException e) {
            return "try later";
        }
    }

    /** No test calls it. */
    public String refund(int cents) {
        return bank.charge(-cents) ? "refunded" : "declined";
    }
}
