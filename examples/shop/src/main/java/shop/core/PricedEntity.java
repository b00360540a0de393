package shop.core;

public abstract class PricedEntity {
    /** The price in whole cents. */
    private int amount;

    /** What the customer has to pay. */
    public int due() {
        return amount;
    }

    public int getAmount() {
        return amount;
    }

    public void setAmount(int amount) {
        this.amount = amount;
    }
}
