paths:
  /api/tasks:
    get:
      operationId: listTasks
      summary: List tasks by status, the latest of each first
      parameters:
        - {name: q, in: query, description: 'Words in the name, request, result or file names', schema: {type: string, maxLength: 200}}
        - {name: status, in: query, schema: {$ref: '#/components/schemas/TaskStatus'}}
        - {name: way, in: query, description: By default all but conversations, schema: {enum: [plan, workflow, project, delegation, conversation], type: string}}
        - {name: limit, in: query, description: For each status, schema: {type: integer, minimum: 0, maximum: 1000, default: 25}}
        - {name: offset, in: query, description: Likewise, schema: {type: integer, minimum: 0, default: 0}}
      responses:
        '200':
          description: Those that the account may see
          content:
            application/json:
              schema:
                type: object
                required: [counts, tasks]
                properties:
                  counts: {type: object, description: Of the matches in each status, additionalProperties: {type: integer}}
                  tasks: {type: array, items: {$ref: '#/components/schemas/TaskEntry'}}
    post:
      operationId: createTask
      summary: Make a task and start it. An unfinished task with the same request and files is resumed instead
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [request]
              properties:
                request: {type: string}
                uploads: {type: array, items: {type: string}, description: Ids from POST /api/uploads}
                plan: {type: boolean, description: Wait for the plan to be confirmed}
                confirm: {type: boolean, description: Wait for the delivery to be confirmed}
                private: {type: boolean, description: Send nothing to a cloud model}
                thorough: {type: boolean, description: Read all of the material}
                role: {type: string, description: 'Give it to this role alone, with no plan'}
      responses:
        '201':
          description: It is on disk
          content: {application/json: {schema: {$ref: '#/components/schemas/TaskName'}}}
  /api/tasks/{task}:
    get:
      operationId: getTask
      summary: Show a task with its steps, files and questions
      responses:
        '200':
          description: The task
          content: {application/json: {schema: {$ref: '#/components/schemas/Task'}}}
  /api/tasks/{task}/step:
    get:
      operationId: getStep
      summary: Show a step's prompts, replies, tool calls and diffs
      parameters:
        - {name: id, in: query, required: true, schema: {type: string}}
      responses:
        '200':
          description: All its attempts under the present plan
          content:
            application/json:
              schema:
                type: object
                required: [events, changes]
                properties:
                  events: {type: array, description: As in the journal, items: {type: object, required: [seq, time, type]}}
                  changes:
                    type: array
                    items:
                      type: object
                      required: [path, attempt, diff]
                      properties: {path: {type: string}, attempt: {type: integer}, diff: {type: string}}
  /api/tasks/{task}/run:
    post:
      operationId: runTask
      summary: Start a new task, or resume a paused one. If it cannot start, the task then has a reason
      requestBody:
        content:
          application/json:
            schema: {type: object, additionalProperties: false, properties: {plan: {type: boolean}}}
      responses:
        '200':
          description: It is being started
          content: {application/json: {schema: {$ref: '#/components/schemas/TaskName'}}}
  /api/tasks/{task}/cancel:
    post:
      operationId: cancelTask
      summary: Cancel a task
      responses:
        '200':
          description: It is cancelled
          content: {application/json: {schema: {$ref: '#/components/schemas/TaskName'}}}
  /api/tasks/{task}/retry:
    post:
      operationId: retryTask
      summary: Go on with a failed or cancelled task, or redo one step and all that was built on it
      requestBody:
        content:
          application/json:
            schema: {type: object, additionalProperties: false, properties: {step: {type: string}}}
      responses:
        '200':
          description: It is being started
          content: {application/json: {schema: {$ref: '#/components/schemas/TaskName'}}}
  /api/tasks/{task}/revise:
    post:
      operationId: reviseTask
      summary: Add to the request of a running or finished task, and plan it again
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [text]
              properties: {text: {type: string}, plan: {type: boolean}}
      responses:
        '200':
          description: It is being started
          content: {application/json: {schema: {$ref: '#/components/schemas/TaskName'}}}
  /api/tasks/{task}/plan:
    get:
      operationId: getPlan
      summary: Get the plan that waits to be confirmed
      responses:
        '200':
          description: The plan
          content: {application/json: {schema: {$ref: '#/components/schemas/Plan'}}}
    put:
      operationId: editPlan
      summary: Replace that plan, unless the new one could not run. Approving its question starts it
      requestBody:
        content:
          application/json:
            schema: {type: object, additionalProperties: false, required: [text], properties: {text: {type: string}}}
      responses:
        '200':
          description: The plan
          content: {application/json: {schema: {$ref: '#/components/schemas/Plan'}}}
components:
  schemas:
    TaskName:
      type: object
      required: [task]
      properties: {task: {type: string}}
    TaskStatus:
      type: string
      enum: [new, running, waiting, paused, idle, done, failed, cancelled]
    TaskEntry:
      type: object
      required: [task, way, status, title, updated, steps, steps_done, files, tokens, questions, current]
      properties:
        task: {type: string}
        way: {type: string}
        status: {$ref: '#/components/schemas/TaskStatus'}
        title: {type: string, description: The start of its request}
        reason: {type: string, description: Why it failed or is held up}
        workflow: {type: string}
        role: {type: string}
        parent: {type: string}
        updated: {type: number, description: Unix seconds}
        steps: {type: integer}
        steps_done: {type: integer}
        files: {type: integer}
        tokens: {type: integer}
        questions: {type: integer}
        current: {type: array, description: 'Up to 20 steps that run, wait or failed', items: {$ref: '#/components/schemas/TaskStep'}}
    TaskStep:
      type: object
      description: With the keys of its plan
      required: [id, state]
      properties:
        id: {type: string}
        kind: {type: string}
        role: {type: string}
        state: {enum: [pending, running, waiting, done, failed]}
        after: {type: array, items: {type: string}}
        part_of: {type: string}
        attempts: {type: integer}
        report: {type: object}
        usage: {$ref: '#/components/schemas/TaskUsage'}
        started: {type: string}
        heard: {type: string, description: The time of its last event}
        ms: {type: integer, description: 'Of work, without waits'}
    TaskUsage:
      type: object
      properties:
        calls: {type: integer}
        prompt: {type: integer}
        cached: {type: integer}
        generated: {type: integer}
        ms: {type: integer}
        cost: {type: number}
    Task:
      type: object
      description: What `cadre status TASK --json` shows, and more
      required: [task, status, steps, approvals, usage, documents, changes, claims, may_change, has_open_plan]
      properties:
        task: {type: string}
        way: {type: string, description: Absent for a plan}
        status: {$ref: '#/components/schemas/TaskStatus'}
        reason: {type: string}
        request: {type: string}
        changes: {type: array, items: {type: string}, description: What revisions added to the request}
        result: {type: string}
        claims: {$ref: '#/components/schemas/Claims'}
        notes: {type: array, items: {type: string}}
        steps: {type: array, items: {$ref: '#/components/schemas/TaskStep'}}
        approvals: {type: array, items: {$ref: '#/components/schemas/Question'}}
        usage: {$ref: '#/components/schemas/TaskUsage'}
        documents:
          type: array
          description: Its files under outbox/, draft/ and inbox/
          items:
            type: object
            required: [path, size]
            properties: {path: {type: string}, size: {type: integer}}
        opened: {type: string}
        private: {type: boolean}
        may_change: {type: boolean}
        has_open_plan: {type: boolean}
    Plan:
      type: object
      required: [text, roles]
      properties:
        text: {type: string, description: YAML}
        roles: {type: array, items: {type: string}, description: Those that a step may name}
