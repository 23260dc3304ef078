paths:
  /api/workers:
    get:
      operationId: listWorkers
      summary: The machines that take steps from this workspace's queue
      responses:
        '200':
          description: Those that were heard from in the last ten seconds, by name
          content: {application/json: {schema: {$ref: '#/components/schemas/Workers'}}}
components:
  schemas:
    Workers:
      type: object
      required: [workers, strangers]
      properties:
        url: {type: string, description: Of the broker; absent on one machine}
        trouble: {type: string, description: Why the broker could not be asked}
        strangers: {type: integer, description: How many more are connected with another key}
        workers:
          type: array
          items:
            type: object
            required: [name, labels, private, slots, busy]
            properties:
              name: {type: string}
              labels: {type: array, items: {type: string}}
              private: {type: boolean, description: It may take private tasks}
              slots: {type: integer, description: How many steps it takes at once}
              busy: {type: integer}
