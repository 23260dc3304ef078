paths:
  /api/projects:
    get:
      operationId: listProjects
      summary: List projects, by their latest message
      parameters:
        - {name: search, in: query, description: 'Words in the name, goal, result or file names', schema: {type: string, maxLength: 200}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 50}}
        - {name: offset, in: query, schema: {type: integer, minimum: 0, default: 0}}
      responses:
        '200':
          description: Those that the account may see
          content:
            application/json:
              schema:
                type: object
                required: [projects, more]
                properties:
                  more: {type: boolean}
                  projects:
                    type: array
                    items:
                      type: object
                      required: [task, title, paused, unread, conflicts, updated]
                      properties:
                        task: {type: string}
                        title: {type: string, description: The start of its goal}
                        paused: {type: boolean}
                        unread: {type: integer}
                        conflicts: {type: integer}
                        updated: {type: string, format: date-time}
    post:
      operationId: startProject
      summary: Start a project. An unfinished one with the same goal, team and files is resumed instead
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [goal]
              properties:
                goal: {type: string, pattern: '\S'}
                team: {type: string, pattern: '^[^./][^/]*$', description: 'From GET /api/teams. By default the workspace''s team.md'}
                private: {type: boolean, description: Use no cloud model}
                uploads: {type: array, items: {type: string}, description: Ids from POST /api/uploads}
      responses:
        '201':
          description: It is on disk
          content: {application/json: {schema: {$ref: '#/components/schemas/TaskName'}}}
  /api/projects/{task}:
    get:
      operationId: getProject
      summary: Show a project's members, open conflicts and facts
      responses:
        '200':
          description: The project
          content: {application/json: {schema: {$ref: '#/components/schemas/Project'}}}
  /api/projects/{task}/logs:
    get:
      operationId: listWorkLogs
      summary: List the work logs of the latest 30 rounds
      parameters:
        - {name: member, in: query, description: A member's id, schema: {type: string}}
        - {name: before, in: query, description: Only logs with a lower place, schema: {type: integer, minimum: 1}}
      responses:
        '200':
          description: The latest first
          content:
            application/json:
              schema:
                type: object
                required: [logs, more]
                properties:
                  more: {type: boolean}
                  logs:
                    type: array
                    items:
                      type: object
                      required: [place, step, member, time, text]
                      properties:
                        place: {type: integer}
                        step: {type: string}
                        member: {type: string}
                        time: {type: string, format: date-time}
                        text: {type: string}
  /api/projects/{task}/paused:
    put:
      operationId: pauseProject
      summary: Pause collaboration, or resume it. In between, mail is kept and nobody wakes
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [paused]
              properties:
                paused: {type: boolean}
      responses:
        '200': {$ref: '#/components/responses/Done'}
  /api/projects/{task}/rulings:
    post:
      operationId: ruleOnConflict
      summary: Settle an open conflict, and tell the members who disagreed
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [name, value]
              properties:
                name: {type: string}
                value: {type: [string, number, boolean], maxLength: 2000}
                reason: {type: string, maxLength: 2000}
      responses:
        '200': {$ref: '#/components/responses/Done'}
components:
  schemas:
    Project:
      type: object
      required: [task, goal, status, paused, lead, person, rounds, messages, members, conflicts, facts, approvals]
      properties:
        task: {type: string}
        goal: {type: string}
        status: {$ref: '#/components/schemas/TaskStatus'}
        paused: {type: boolean}
        reason: {type: string, description: Why it stopped}
        lead: {type: string}
        person: {type: string, description: The id of the member who stands for the user}
        rounds: {type: integer}
        messages: {type: integer}
        approvals: {type: array, items: {$ref: '#/components/schemas/Question'}}
        members:
          type: array
          items:
            type: object
            required: [id, name, human, unread, working]
            properties:
              id: {type: string}
              name: {type: string}
              human: {type: boolean}
              unread: {type: integer}
              working: {type: boolean}
        conflicts:
          type: array
          items:
            type: object
            required: [name, claims]
            properties:
              name: {type: string}
              claims: {type: array, items: {type: object, required: [member, value], properties: {member: {type: string}, value: {}}}}
        facts:
          type: array
          description: Those that are not in dispute
          items:
            type: object
            required: [name, value]
            properties:
              name: {type: string}
              value: {}
              ruled_by: {type: string}
              reason: {type: string}
