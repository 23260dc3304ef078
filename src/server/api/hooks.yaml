paths:
  /hooks/{event}:
    post:
      operationId: sendWebhook
      summary: Start an instance of each workflow that has this event
      parameters:
        - name: X-Cadre-Signature
          in: header
          description: '`sha256=` and the HMAC of the body, in hexadecimal. `X-Hub-Signature-256` works too.'
          schema: {type: string}
      requestBody:
        required: true
        content: {application/json: {schema: {}}}
      responses:
        '202':
          description: The instances are on disk
          content:
            application/json:
              schema:
                type: object
                required: [instances]
                properties:
                  instances:
                    type: array
                    items:
                      type: object
                      required: [task, is_new]
                      properties: {task: {type: string}, is_new: {type: boolean}}
  /callbacks/{address}:
    post:
      operationId: callBack
      summary: Say that asynchronous work has ended, at the address that its step gave out
      requestBody:
        content: {application/json: {schema: {type: object}}}
      responses:
        '200': {$ref: '#/components/responses/Done'}
