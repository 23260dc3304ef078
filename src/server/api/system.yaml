info:
  title: Cadre
  description: All that the control panel does. `x-accounts` lists the kinds of account that may call an operation.
security: [{token: []}]
paths:
  /health:
    get:
      operationId: getHealth
      summary: Whether the server is up
      responses:
        '200':
          description: It is
          content:
            application/json:
              schema: {type: object, required: [status], properties: {status: {const: ok}}}
  /metrics:
    get:
      operationId: getMetrics
      summary: Metrics for Prometheus
      responses:
        '200':
          description: Counts since the server started
          content: {text/plain: {schema: {type: string}}}
  /api/openapi.json:
    get:
      operationId: getDescription
      summary: This description
      responses:
        '200':
          description: OpenAPI 3.1
          content: {application/json: {schema: {type: object}}}
  /api/config:
    get:
      operationId: getConfigState
      summary: Whether the settings on disk are in force
      responses:
        '200':
          description: '`error` names the mistake for which the last good settings were kept'
          content:
            application/json:
              schema: {type: object, required: [error], properties: {error: {type: [string, 'null']}}}
  /api/config/reload:
    post:
      operationId: reloadConfig
      summary: Take up config.toml, team.md and private/keys now
      responses:
        '200': {$ref: '#/components/responses/Done'}
  /api/events:
    get:
      operationId: streamEvents
      summary: What changes, as far as the account may see it
      responses:
        '200':
          description: Server-sent events, each with a Notice as its data
          content: {text/event-stream: {schema: {type: string}}}
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  responses:
    Done:
      description: Done
      content: {application/json: {schema: {type: object}}}
    Refusal:
      description: It was refused, or it failed
      content:
        application/json:
          schema: {type: object, required: [error], properties: {error: {type: string}}}
  schemas:
    Notice:
      type: object
      required: [type]
      properties:
        type: {type: string, description: '`hello`, `config`, `words`, `settled`, or the type of a journal event'}
        task: {type: string}
        scope: {type: string}
        step: {type: string}
        seq: {type: integer}
        text: {type: string, description: Of `words`. The reply from byte `from` on}
        from: {type: integer}
        error: {type: string, description: Of `config`}
