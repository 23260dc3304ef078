paths:
  /api/messages:
    get:
      operationId: listMessages
      summary: List or search the messages of all projects, latest first
      parameters:
        - {name: task, in: query, description: Only this project's, schema: {type: string}}
        - {name: search, in: query, description: 'Words in the text. The last may be half typed', schema: {type: string, maxLength: 200}}
        - {name: from, in: query, description: A member's name or id, schema: {type: string}}
        - {name: to, in: query, schema: {type: string}}
        - {name: member, in: query, description: The sender or the recipient, schema: {type: string}}
        - {name: kind, in: query, schema: {$ref: '#/components/schemas/MessageKind'}}
        - {name: unread, in: query, schema: {type: boolean, default: false}}
        - {name: from_time, in: query, description: Sent then or later, schema: {type: string, format: date-time}}
        - {name: before, in: query, description: Only those with a lower place, schema: {type: integer, minimum: 1}}
        - {name: since, in: query, description: Only those with this place or a higher one, schema: {type: integer, minimum: 0}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 50}}
      responses:
        '200':
          description: Those of the projects that the account may see
          content:
            application/json:
              schema:
                type: object
                required: [messages, more]
                properties:
                  more: {type: boolean}
                  messages: {type: array, items: {$ref: '#/components/schemas/Message'}}
  /api/messages/export:
    get:
      operationId: exportMessages
      summary: Download up to 20,000 messages, oldest first
      parameters:
        - {name: task, in: query, description: Only this project's, schema: {type: string}}
        - {name: search, in: query, description: 'Words in the text. The last may be half typed', schema: {type: string, maxLength: 200}}
        - {name: from, in: query, description: A member's name or id, schema: {type: string}}
        - {name: to, in: query, schema: {type: string}}
        - {name: member, in: query, description: The sender or the recipient, schema: {type: string}}
        - {name: kind, in: query, schema: {$ref: '#/components/schemas/MessageKind'}}
        - {name: unread, in: query, schema: {type: boolean, default: false}}
        - {name: from_time, in: query, description: Sent then or later, schema: {type: string, format: date-time}}
        - {name: format, in: query, schema: {type: string, enum: [csv, tsv, xlsx, json, jsonl, md, html], default: csv}}
      responses:
        '200':
          description: The file
          content: {'*/*': {}}
  /api/messages/members:
    get:
      operationId: listCorrespondents
      summary: List the members of the projects that the account may see
      parameters:
        - {name: task, in: query, description: Only this project's, schema: {type: string}}
      responses:
        '200':
          description: By name
          content:
            application/json:
              schema:
                type: object
                required: [members]
                properties:
                  members:
                    type: array
                    items: {type: object, required: [id, name], properties: {id: {type: string}, name: {type: string}}}
components:
  schemas:
    MessageKind: {type: string, enum: [request, reply, delivery, accept, reject, status, ack, conflict, ruling, reminder]}
    MessageId: {type: string, pattern: '^.+:[0-9]{1,9}$', examples: ['task-001:3']}
    Message:
      type: object
      required: [msg_id, place, task, id, time, from, from_id, to, to_id, by, spoken_for, kind, content, files, read, open]
      properties:
        msg_id: {$ref: '#/components/schemas/MessageId'}
        place: {type: integer, description: Orders the messages of all projects}
        task: {type: string}
        id: {type: integer, description: Its number in the project}
        time: {type: string, format: date-time}
        from: {type: string}
        from_id: {type: string}
        to: {type: string}
        to_id: {type: string}
        by: {type: string, description: Who really sent it}
        spoken_for: {type: boolean, description: A person sent it in a member's name}
        kind: {$ref: '#/components/schemas/MessageKind'}
        content: {type: string}
        files: {type: array, items: {type: string}}
        read: {type: boolean}
        open: {type: boolean, description: It waits for an answer or a verdict}
