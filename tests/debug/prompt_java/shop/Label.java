package shop;

/** Another package has a file of this name, with code on the same line. */
public class Label {
    public static void stick() {}
}
