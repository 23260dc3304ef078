workflow: ticket_handling
version: 1
description: Sorts a customer's ticket, asks whether a refund is allowed, and drafts a reply for a person to approve.

trigger:
  type: webhook
  event: ticket_opened
  object: [ticket, customer]
  key: trigger.ticket_id

steps:
  - step: classify
    agent: support_worker
    brief: What does the customer want?
    uses: [trigger.text]
    output:
      topic: {enum: [refund, delivery, technical, other]}

  - step: assign
    agent: support_worker
    tool: assign_ticket
    args:
      queue: ${classify.topic}

  - step: refund
    agent: refund_expert
    when: classify.topic = 'refund'
    brief: Is a refund allowed?
    uses: [trigger.text, trigger.days_since_delivery]
    output:
      allowed: {type: boolean}

  - step: reply
    agent: support_worker
    tool: send_reply
    args:
      ticket_id: ${trigger.ticket_id}
      email: ${trigger.email}
    brief: Answer the customer in two or three sentences.
    uses: [trigger.text, assign.queue, refund.allowed]
    check: promises_nothing_new
