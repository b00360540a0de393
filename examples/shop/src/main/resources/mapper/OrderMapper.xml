<?xml version="1.0" encoding="UTF-8"?>
<mapper namespace="orders">
  <resultMap id="order" type="shop.billing.Order">
    <result property="amount" column="order_amount" jdbcType="INTEGER"/>
    <result property="shipping" column="shipping_cost" jdbcType="INTEGER"/>
  </resultMap>
</mapper>
