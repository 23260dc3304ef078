paths:
  /api/digest:
    get:
      operationId: getDigest
      summary: What ended well in the background on a day, of the tasks that the account may see
      parameters:
        - {name: date, in: query, description: 'A local date, as YYYY-MM-DD; by default today', schema: {type: string}}
      responses:
        '200':
          description: The day
          content: {application/json: {schema: {$ref: '#/components/schemas/Digest'}}}
components:
  schemas:
    Digest:
      type: object
      required: [date, today, count, runs]
      properties:
        date: {type: string}
        today: {type: string}
        earlier: {type: string, description: The nearest day before it that has runs}
        later: {type: string}
        count: {type: integer}
        runs:
          type: array
          description: The last 200, latest first
          items:
            type: object
            required: [task, request, finished, recovered, result, files]
            properties:
              task: {type: string}
              request: {type: string}
              finished: {type: integer, description: Unix seconds}
              recovered: {type: boolean}
              result: {type: string, description: Its beginning}
              files: {type: array, items: {type: string}}
