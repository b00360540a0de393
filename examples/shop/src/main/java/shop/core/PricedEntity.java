package shop.core;

public abstract class PricedEntity {
    /** The price in whole cents. */
    public int amount;

    /** What the customer has to pay. */
    public int due() {
        return amount;
    }
}
