paths:
  /api/approvals:
    get:
      operationId: listApprovals
      summary: List the questions that wait for a person, oldest first
      parameters:
        - {name: limit, in: query, schema: {type: integer, minimum: 0, maximum: 1000, default: 50}}
        - {name: offset, in: query, schema: {type: integer, minimum: 0, default: 0}}
      responses:
        '200':
          description: Those of the tasks that the account may see
          content:
            application/json:
              schema:
                type: object
                required: [total, approvals]
                properties:
                  total: {type: integer}
                  approvals: {type: array, items: {$ref: '#/components/schemas/Question'}}
  /api/approvals/{id}:
    post:
      operationId: decide
      summary: Answer a question, and go on with its task
      description: Only an admin decides on code outside the sandbox, on budgets, and in conversations.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [verdict]
              properties:
                verdict: {enum: [approved, rejected]}
                note: {type: string, description: 'Advice for the role. With a rejected plan or delivery, what to change'}
                arguments: {type: object, description: Replaces all the arguments of a call}
      responses:
        '200':
          description: The answer is on disk
          content: {application/json: {schema: {$ref: '#/components/schemas/TaskName'}}}
components:
  schemas:
    Question:
      type: object
      required: [id, task, step, kind, text]
      properties:
        id: {type: string}
        task: {type: string}
        step: {type: string}
        kind: {type: string, description: 'plan, delivery, action, code, folder, budget, reading or help'}
        text: {type: string}
        tool: {type: string}
        arguments: {type: object, description: 'Of a call, which the answer may replace'}
        estimates: {type: object, description: 'Of a plan: how long each step that reads will take'}
        for_admins: {type: boolean, description: 'A yes lets code out of the sandbox, or raises a budget'}
        may_decide: {type: boolean}
        time: {type: integer, description: 'When it was asked, in Unix seconds. This and what follows are only in the list'}
        title: {type: string, description: The start of the task's request}
        way: {type: string}
        workflow: {type: string}
