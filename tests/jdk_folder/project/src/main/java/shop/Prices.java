package shop;

/** Final, so that only the inline mock maker can mock it, by changing the class that is loaded. */
public final class Prices {
    public int centsFor(String item) {
        switch (item) {
            case "tea": return 250;
            case "cake": return 400;
            case "soup": return 600;
            default: throw new IllegalArgumentException("we have no " + item);
        }
    }
}
