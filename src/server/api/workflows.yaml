paths:
  /api/workflows:
    get:
      operationId: listWorkflows
      summary: The templates in workflows/ that the account may see
      responses:
        '200':
          description: By id
          content:
            application/json:
              schema:
                type: object
                required: [workflows]
                properties: {workflows: {type: array, items: {$ref: '#/components/schemas/WorkflowSummary'}}}
    post:
      operationId: createWorkflow
      summary: Save a sound template as workflows/NAME.yaml
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [name, text]
              properties: {name: {type: string}, text: {type: string}}
      responses:
        '201':
          description: It is saved
          content: {application/json: {schema: {$ref: '#/components/schemas/WorkflowFile'}}}
  /api/workflows/{template}:
    get:
      operationId: getWorkflow
      summary: A template. Only an admin gets the file as it is; others get its trigger and steps
      responses:
        '200':
          description: The template
          content: {application/json: {schema: {$ref: '#/components/schemas/WorkflowFile'}}}
    put:
      operationId: saveWorkflow
      summary: Replace a template. A mistake is a 400, and a file that is no longer at `revision` is a 409
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [text, revision]
              properties: {text: {type: string}, revision: {type: string}}
      responses:
        '200':
          description: It is saved
          content: {application/json: {schema: {$ref: '#/components/schemas/WorkflowFile'}}}
  /api/workflows/{template}/check:
    post:
      operationId: checkWorkflow
      summary: Check a text in the template's place, as `cadre workflow check` would, and save nothing
      requestBody:
        content:
          application/json:
            schema: {type: object, additionalProperties: false, required: [text], properties: {text: {type: string}}}
      responses:
        '200':
          description: Its mistakes, and the names that its steps may use
          content: {application/json: {schema: {$ref: '#/components/schemas/WorkflowReview'}}}
  /api/workflows/{template}/instances:
    get:
      operationId: listInstances
      summary: The workflow's instances by stage
      responses:
        '200':
          description: The stages that have any
          content:
            application/json:
              schema:
                type: object
                required: [stages]
                properties: {stages: {type: array, items: {$ref: '#/components/schemas/WorkflowStage'}}}
    post:
      operationId: startInstance
      summary: Start an instance, which goes on in the background. The same input finds the same one
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                input: {type: [object, string], description: 'The trigger, as an object or as its JSON text'}
                uploads: {type: array, items: {type: string}, description: The ids of files for its inbox}
                fresh: {type: boolean, description: Start another even for the same input}
      responses:
        '200':
          description: It is on disk
          content:
            application/json:
              schema: {type: object, required: [task, is_new], properties: {task: {type: string}, is_new: {type: boolean}}}
  /api/workflows/{template}/mapping:
    get:
      operationId: getFieldMapping
      summary: The template's field mapping, with every company. Without one, it has no rows and an empty revision
      responses:
        '200':
          description: The sheet
          content: {application/json: {schema: {$ref: '#/components/schemas/FieldMapping'}}}
    put:
      operationId: saveFieldMapping
      summary: Replace that sheet's cells. The first save keeps the earlier file as NAME.old
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [columns, rows, revision]
              properties:
                columns: {type: array, minItems: 2, maxItems: 200, uniqueItems: true, items: {type: string, minLength: 1}}
                rows: {type: array, minItems: 1, maxItems: 10000, items: {type: array, items: {type: string}}}
                revision: {type: string}
      responses:
        '200':
          description: It is saved
          content: {application/json: {schema: {$ref: '#/components/schemas/FieldMapping'}}}
components:
  schemas:
    WorkflowSummary:
      type: object
      required: [id, workflow, trigger, steps, is_sound]
      properties:
        id: {type: string, description: 'Its path in workflows/, without .yaml and with a colon for the slash'}
        workflow: {type: string, description: The name that accounts are granted}
        description: {type: string}
        trigger: {type: string}
        steps: {type: integer}
        is_sound: {type: boolean}
    WorkflowFile:
      type: object
      required: [id, workflow, text, revision]
      properties: {id: {type: string}, workflow: {type: string}, text: {type: string}, revision: {type: string}}
    WorkflowReview:
      type: object
      required: [mistakes, tools, agents, rules]
      properties:
        mistakes:
          type: array
          items:
            type: object
            required: [text]
            properties: {text: {type: string}, line: {type: integer, description: Absent for a mistake in another file}}
        tools:
          type: array
          items:
            type: object
            required: [name, description]
            properties: {name: {type: string}, description: {type: string}, level: {type: string}, schema: {}}
        agents: {type: array, items: {type: string}}
        rules: {type: array, items: {type: string}}
    WorkflowStage:
      type: object
      required: [name, is_open, count, instances]
      properties:
        name: {type: string, description: 'A step where `is_open`, and otherwise done, failed or cancelled'}
        is_open: {type: boolean}
        count: {type: integer}
        instances:
          type: array
          description: The latest 20
          items:
            type: object
            required: [task, label, state, step, updated]
            properties:
              task: {type: string}
              label: {type: string, description: The first values of its trigger that are not masked}
              state: {type: string}
              step: {type: string}
              updated: {type: number, description: Unix seconds}
    FieldMapping:
      type: object
      required: [file, revision, columns, rows, standard]
      properties:
        file: {type: string, description: From the template's folder}
        revision: {type: string}
        company: {type: string, description: The one that the template names}
        columns: {type: array, items: {type: string}}
        rows: {type: array, items: {type: array, items: {type: string}}}
        standard: {type: integer, description: The column of the standard names. The companies come after it}
