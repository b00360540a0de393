package shop.billing;

import shop.core.PricedEntity;

public class Checkout {
    public int pay(Order order, Voucher voucher) {
        redeem(order, voucher);
        return charge(order);
    }

    private void redeem(Order order, Voucher voucher) {
        order.reprice(order.getAmount() - voucher.amount);
    }

    private int charge(PricedEntity entity) {
        return Math.max(entity.due(), 0);
    }
}
