# What the templates in this folder share: one company's systems, people and rules.

mapping: {file: fields.csv}   # its first company; `company: Company B` picks another column
tables: {provinces: provinces.csv}

mask: [customer_name]         # besides phone numbers, ids, card numbers and mail addresses
reveal:
  create_shipment: [customer_name, phone]
  send_reply: [email]
approvers:
  "*": [customer_name, phone, email]

# notify:
#   - {url: "${env.TEAM_CHAT_URL}", format: wecom}

agents:
  inventory_expert: {type: expert, tools: [query_stock, request_purchase]}
  production_worker: {tools: [create_production_task]}
  logistics_worker: {tools: [create_shipment]}
  quality_reviewer: {type: reviewer}
  support_worker: {prompt: You answer customers briefly and politely., tools: [assign_ticket, send_reply]}
  refund_expert:
    type: expert
    prompt: A refund is allowed for goods that arrived damaged, within 30 days of delivery.
  moderator: {prompt: You moderate a forum about industrial equipment., tools: [hide_post]}

rules:
  verify_amount:
    sql: trigger.total_amount > 0 AND abs(trigger.quantity * trigger.unit_price - trigger.total_amount) < 0.005
    message: the total is ${trigger.total_amount}, but the items come to ${round(trigger.quantity * trigger.unit_price, 2)}.
  known_province:
    value: args.province
    table: provinces
    column: name
    message: ${args.province} is not a province of China.
  parts_of_the_address:
    sql: >
      instr(trigger.address, args.city) AND instr(trigger.address, args.street)
      AND NOT instr(args.street, args.city) AND NOT instr(args.street, args.province)
    message: copy the city and the street from the address, and leave the city and the province out of the street.
  mobile_number:
    value: args.phone
    pattern: (\+?86)?1[3-9][0-9]{9}
    message: the carrier needs a mobile number.
  promises_nothing_new:
    review: Is the reply polite, and does it promise only what the facts allow?
    by: quality_reviewer

tools:
  query_stock:
    description: How many of a material are in stock.
    level: read
    object: material
    schema: {type: object, required: [sku], properties: {sku: {type: string}}}
    http: {url: "http://127.0.0.1:8790/stock/{sku}"}
    timeout: 10

  request_purchase:
    description: Asks purchasing to buy a material.
    level: write
    idempotent: true
    object: [order, material]
    schema:
      type: object
      required: [order_id, sku, quantity]
      properties: {order_id: {type: string}, sku: {type: string}, quantity: {type: integer, minimum: 1}}
    http: {url: "http://127.0.0.1:8790/purchases"}
    confirm: result.status = 'requested' AND result.quantity = args.quantity
    compensate: {tool: cancel, args: {kind: purchases, id: "${result.id}"}}

  create_production_task:
    description: Schedules an order for production.
    level: write
    idempotent: true
    object: [order, material]
    schema:
      type: object
      required: [order_id, sku, quantity]
      properties: {order_id: {type: string}, sku: {type: string}, quantity: {type: integer, minimum: 1}}
    http: {url: "http://127.0.0.1:8790/production"}
    read_back:
      tool: get_production_task
      args: {id: "${result.id}"}
      expect: found.order_id = args.order_id AND found.status = 'scheduled'
    compensate: {tool: cancel, args: {kind: production, id: "${result.id}"}}

  get_production_task:
    level: read
    object: [order, material]
    schema: {type: object, required: [id], properties: {id: {type: integer}}}
    http: {url: "http://127.0.0.1:8790/production/{id}"}

  create_shipment:
    description: Books the delivery of an order. Split the order's address into its parts.
    level: approval
    idempotent: true
    object: [order, customer]
    schema:
      type: object
      required: [order_id, customer_name, phone, province, city, street]
      properties:
        order_id: {type: string}
        customer_name: {type: string}
        phone: {type: string}
        street: {type: string, minLength: 1, description: the road and the house number}
        city: {type: string, minLength: 1}
        province: {type: string, minLength: 1}
    http: {url: "http://127.0.0.1:8790/shipments"}
    confirm: result.status = 'created'
    compensate: {tool: cancel, args: {kind: shipments, id: "${result.id}"}}

  cancel:
    level: write
    idempotent: true
    object: [order, customer, material]
    schema:
      type: object
      required: [kind, id]
      properties: {kind: {enum: [purchases, production, shipments]}, id: {type: integer}}
    http: {url: "http://127.0.0.1:8790/{kind}/{id}/cancel"}
    confirm: result.status = 'cancelled'

  assign_ticket:
    level: write
    idempotent: true
    object: ticket
    schema: {type: object, required: [ticket_id, queue], properties: {ticket_id: {type: string}, queue: {type: string}}}
    http: {url: "http://127.0.0.1:8790/assignments"}
    confirm: result.status = 'assigned'

  send_reply:
    description: Sends a reply to the customer.
    level: approval
    idempotent: true
    object: [ticket, customer]
    schema:
      type: object
      required: [ticket_id, email, text]
      properties: {ticket_id: {type: string}, email: {type: string}, text: {type: string, minLength: 1, maxLength: 600}}
    http: {url: "http://127.0.0.1:8790/replies"}
    confirm: result.status = 'sent'

  hide_post:
    level: write
    idempotent: true
    object: ticket
    schema: {type: object, required: [post_id, category], properties: {post_id: {type: string}, category: {type: string}}}
    http: {url: "http://127.0.0.1:8790/takedowns"}
    confirm: result.status = 'hidden'
