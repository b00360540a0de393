package shop.billing;

import shop.core.PricedEntity;

public class Order extends PricedEntity {
    public int shipping;

    @Override
    public int due() {
        return getAmount() + shipping;
    }

    // The new amount is rounded down to ten cents.
    public void reprice(int amount) {
        setAmount(amount / 10 * 10);
    }
}
