package shop;

/** The tests name its lines. */
public class Till extends Furniture {
    int total;

    void charge(int price) {
        // No code is here.
        total += price;
    }

    void charge(long price) {
        charge((int) price);
    }

    static native void ring();

    static class Receipt {
        static void issue(int total) {
            System.out.println("total " + total);
        }
    }

    public static void main(String[] args) {
        Till till = new Till();
        for (int price = 1; price <= 4; price++) {
            till.charge(price);
        }
        till.charge(10L);
        Receipt.issue(till.total);
        Label.stick();
        shop.back.Label.stick();
        if (args.length > 0) Integer.parseInt(args[0]);
    }
}

abstract class Furniture {
    void polish() {}

    interface Lid {
        void lift();
    }
}
