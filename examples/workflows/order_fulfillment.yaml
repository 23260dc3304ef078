workflow: order_fulfillment
version: 2
description: Takes an order from the stock check to the shipment, and undoes it all if the amount is wrong.

trigger:
  type: webhook
  event: new_order_created
  object: [order, customer, material]
  key: trigger.order_id
  schema:
    type: object
    required: [order_id, customer_name, phone, address, sku, quantity, unit_price, total_amount]
    properties:
      order_id: {type: string}
      customer_name: {type: string}
      phone: {type: string}
      address: {type: string}
      sku: {type: string}
      quantity: {type: integer, minimum: 1}
      unit_price: {type: number}
      total_amount: {type: number}

steps:
  - step: check_stock
    agent: inventory_expert
    tool: query_stock
    on_fail: notify_human

  - step: purchase
    agent: inventory_expert
    when: check_stock.available < trigger.quantity
    tool: request_purchase
    args:
      quantity: ${trigger.quantity - check_stock.available}

  - step: tell_purchasing
    when: purchase.id IS NOT NULL
    notify: Order ${trigger.order_id} is short of ${purchase.quantity} ${trigger.sku}. Purchase request ${purchase.id} is in.
    on_fail: continue

  - step: schedule_production
    agent: production_worker
    tool: create_production_task
    args:
      quantity: ${trigger.quantity}

  # The model splits the address, unless the order already has its province, city and street.
  - step: arrange_shipping
    agent: logistics_worker
    tool: create_shipment
    uses: [trigger.address]
    check: [known_province, parts_of_the_address, mobile_number]

  - step: review_order
    agent: quality_reviewer
    check: verify_amount
    on_fail: reject_and_notify
