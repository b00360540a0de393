package shop.api;

import shop.billing.Order;

public class OrderConverterTest {
    public void testFormatsCents() {
        var order = new Order();
        order.setAmount(1250);
        assert new OrderConverter().toDto(order).amount.equals("12.50");
    }
}
