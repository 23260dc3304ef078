paths:
  /api/usage:
    get:
      operationId: getUsage
      summary: Tokens, time and cost by day, role, model and task
      parameters:
        - {name: days, in: query, description: How many local days up to today, schema: {type: integer, minimum: 1, maximum: 3660, default: 30}}
        - {name: measure, in: query, description: What ranks the rows, schema: {type: string, enum: [tokens, time, cost], default: tokens}}
        - {name: split, in: query, description: What divides each day, schema: {type: string, enum: [role, model], default: role}}
      responses:
        '200':
          description: The totals
          content: {application/json: {schema: {$ref: '#/components/schemas/UsageReport'}}}
components:
  schemas:
    UsageReport:
      type: object
      required: [from, to, total, days, roles, models, tasks]
      properties:
        from: {type: string}
        to: {type: string}
        total: {$ref: '#/components/schemas/UsageRow'}
        days: {type: array, items: {$ref: '#/components/schemas/UsageRow'}}
        roles: {type: array, items: {$ref: '#/components/schemas/UsageRow'}}
        models: {type: array, items: {$ref: '#/components/schemas/UsageRow'}}
        tasks: {type: array, description: The greatest 20, items: {$ref: '#/components/schemas/UsageRow'}}
    UsageRow:
      type: object
      required: [calls, prompt, cached, generated, ms, cost]
      properties:
        name: {type: string, description: 'Of the role, model or task; empty for calls that have none'}
        day: {type: string}
        title: {type: string, description: Of a task that is still there}
        calls: {type: integer}
        prompt: {type: integer, description: Tokens read. It includes the cached ones}
        cached: {type: integer}
        generated: {type: integer}
        ms: {type: integer}
        cost: {type: number, description: At the prices in config.toml}
