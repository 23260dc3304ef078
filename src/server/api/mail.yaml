paths:
  /api/send-message:
    post:
      operationId: sendMessage
      summary: Send a message as any member of a project
      description: It wakes its recipient unless the project is paused. The journal records the account.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [content]
              properties:
                sender: {type: string, description: A member's name or id. By default the user}
                recipient: {type: string, description: By default the lead}
                content: {type: string}
                kind: {enum: [request, reply, delivery, accept, reject, status, ack], description: 'By default a reply where one is owed, else a request'}
                task: {type: string, description: By default the project with the latest message that the account may see}
      responses:
        '200':
          description: It is on disk
          content:
            application/json:
              schema:
                type: object
                required: [success, message_id, msg_id, task, paused, message]
                properties:
                  success: {const: true}
                  message_id: {type: integer}
                  msg_id: {$ref: '#/components/schemas/MessageId'}
                  task: {type: string}
                  paused: {type: boolean}
                  message:
                    type: object
                    required: [id, msg_id, from_name, from_id, recipient, recipient_id, kind, content, created_at, is_unread]
                    properties:
                      id: {type: integer}
                      msg_id: {$ref: '#/components/schemas/MessageId'}
                      from_name: {type: string}
                      from_id: {type: string}
                      recipient: {type: string}
                      recipient_id: {type: string}
                      kind: {$ref: '#/components/schemas/MessageKind'}
                      content: {type: string}
                      created_at: {type: string, format: date-time}
                      is_unread: {type: boolean}
  /api/toggle-read:
    post:
      operationId: toggleRead
      summary: Mark a message as read or unread for its recipient
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [msg_id, reader_id]
              properties:
                msg_id: {$ref: '#/components/schemas/MessageId'}
                reader_id: {type: string, description: This or reader_name must be the recipient's}
                reader_name: {type: string}
                action: {type: string, description: 'mark_read or mark_unread. Anything else, or nothing, toggles'}
      responses:
        '200':
          description: The mark is on disk
          content:
            application/json:
              schema:
                type: object
                required: [success, msg_id, is_unread]
                properties:
                  success: {const: true}
                  msg_id: {$ref: '#/components/schemas/MessageId'}
                  is_unread: {type: boolean}
  /api/messages/mark:
    post:
      operationId: markMessages
      summary: Mark messages. One that is read wakes nobody, and one that is unread is read again
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [msg_ids, read]
              properties:
                msg_ids: {type: array, maxItems: 1000, items: {$ref: '#/components/schemas/MessageId'}}
                read: {type: boolean}
      responses:
        '200': {$ref: '#/components/responses/Done'}
